import HalationTestbed

/// What a master carries beside its picture and sound, as FFmpeg reads it.
struct MasterTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    private static let cues = """
        1
        00:00:00,500 --> 00:00:01,500
        Un <i>café</i>

        2
        00:00:02,000 --> 00:00:03,500
        Deux
        """

    private func chapters(_ name: String) throws -> [String] {
        let query = "ffprobe -v error -show_entries chapter=start_time:chapter_tags -of csv=p=0"
        return try workspace.run(query.words + [name]).output.split(separator: "\n").map {
            String($0)
        }
    }

    private func subtitles(_ name: String) throws -> [String] {
        try workspace.ffmpeg("-i \(name) -map 0:s:0 -f srt -").output.split(separator: "\n")
            .map { String($0.replacing(#/</?font[^>]*>/#, with: "")).trimmed }.filter {
                !$0.isEmpty && Int($0) == nil
            }
    }

    @Test(
        "Each profile is what it is called, with 24-bit sound",
        arguments: [
            ("prores", "proxy", "mov", "Proxy"), ("prores", "lt", "mxf", "LT"),
            ("prores", "hq", "mov", "HQ"), ("prores", "4444", "mov", "4444"),
            ("dnxhr", "lb", "mov", "DNXHR LB"), ("dnxhr", "hqx", "mxf", "DNXHR HQX"),
            ("dnxhr", "444", "mxf", "DNXHR 444"),
        ])
    func profiles(codec: String, profile: String, suffix: String, name: String) throws {
        try workspace.makeClip("in.mp4", rate: 25, seconds: 0.2, sound: "0.1")
        let output = "out.\(suffix)"
        try workspace.halation(
            "render in.mp4 --size 256x256 --codec \(codec) --profile \(profile) -o \(output)")
        #expect(try workspace.facts(output)["profile"] == name)
        #expect(try workspace.facts(output, stream: "a:0")["codec_name"] == "pcm_s24le")
        #expect(try workspace.frameNumbers(output) == Array(0..<5))
    }

    @Test("Drop-frame timecodes name frames, and the output's moves with its range")
    func timecodes() throws {
        try workspace.makeClip(
            "in.mov", rate: Rational(30_000, 1_001), seconds: 1,
            options: Workspace.longGOP + " -timecode 00:00:59;20")
        // The minute leaves out its frames 0 and 1.
        for output in ["out.mov", "out.mxf"] {
            try workspace.halation(
                "render in.mov --trim 00:00:59:28-00:01:00;06 --timecode source --codec prores "
                    + "--range 00:01:00;02-00:01:00;05 -o \(output)")
            #expect(try workspace.frameNumbers(output) == [10, 11, 12])
            #expect(try workspace.facts(output)["TAG:timecode"] == "00:01:00;02")
        }
    }

    @Test("Chapters and a subtitle track are written", arguments: ["mp4", "mov", "mkv", "webm"])
    func tracks(suffix: String) throws {
        try workspace.write("fr.srt", Self.cues)
        let output = "out.\(suffix)"
        try workspace.render(
            """
            {"output": {"size": "64x64", "fps": 10}, "clips": [{"color": "black", "duration": 3}],
             "layers": [{"source": "fr.srt", "burn": false, "language": "deu"}],
             "chapters": [{"at": 0, "title": "Début"}, {"at": 1.5, "title": "a=b;#c"}]}
            """, to: output)
        #expect(try chapters(output) == ["0.000000,Début", "1.500000,a=b;#c"])
        #expect(
            try subtitles(output) == [
                "00:00:00,500 --> 00:00:01,500", "Un <i>café</i>", "00:00:02,000 --> 00:00:03,000",
                "Deux",
            ])
        #expect(
            try workspace.facts(output, stream: "s:0")["TAG:language"]
                == (suffix == "mov" ? "ger" : "deu"))
        #expect(try workspace.pixels(output, as: "gray").max() ?? 255 < 4)
    }

    @Test("A plain render carries chapters and subtitles through its trims, or says that it cannot")
    func carrying() throws {
        try workspace.write("fr.srt", Self.cues)
        let marks = ["A", "B", "C", "D"].enumerated().map {
            "[CHAPTER]\nTIMEBASE=1/1\nSTART=\($0)\nEND=\($0 + 1)\ntitle=\($1)\n"
        }
        try workspace.write("marks.txt", ";FFMETADATA1\n" + marks.joined())
        try workspace.ffmpeg(
            Workspace.numbered(rate: 10, seconds: 4),
            "-i fr.srt -i marks.txt -map 0 -map 1 -map_chapters 2 -colorspace bt709 in.mkv")
        try workspace.halation("render in.mkv --trim 0.8-1.2 --trim 3-4 -o out.mp4")
        #expect(try chapters("out.mp4") == ["0.000000,A", "0.200000,B", "0.400000,D"])
        #expect(
            try subtitles("out.mp4") == [
                "00:00:00,000 --> 00:00:00,400", "Un <i>café</i>", "00:00:00,400 --> 00:00:00,900",
                "Deux",
            ])
        let errors = try workspace.halation("render in.mkv -o out.ts").errors
        #expect(errors.contains("chapters") && errors.contains("subtitle"))
    }

    @Test("A file comes to between 90 and 100% of its maximum size", arguments: ["mp4", "webm"])
    func maximumSize(suffix: String) throws {
        try workspace.ffmpeg(
            "-f lavfi -i testsrc2=s=160x90:d=3,noise=alls=30:allf=t",
            Workspace.sound("random(0)-0.5", seconds: 3), "-crf 10 -preset ultrafast in.mkv")
        try workspace.halation("render in.mkv --max-size 150k -o out.\(suffix)")
        #expect((135_000...150_000).contains(try workspace.bytes("out.\(suffix)").count))
        let refusal = try workspace.halation("render in.mkv --max-size 5k -o small.\(suffix)")
        #expect(refusal.errors.contains("cannot be kept within 5000 bytes"))
    }

    @Test("The sound has the bit rate that is asked for")
    func soundRate() throws {
        try workspace.ffmpeg(Workspace.sound("random(0)-0.5|random(1)-0.5", seconds: 4), "in.wav")
        try workspace.halation("render in.wav --audio-bitrate 64k -o out.m4a")
        let rate = try workspace.facts("out.m4a", stream: "a:0")["bit_rate"].flatMap { Int($0) }
        #expect((60_000...68_000).contains(rate ?? 0))
    }

    @Test("The report has the loudness and the true peak of EBU Tech 3341's tone")
    func levels() async throws {
        // At a quarter of the rate, every sample is 3 dB under the peak.
        let faint = try workspace.soundClip("a.wav", "0.070795*sin(2000*PI*t)", seconds: 1)
        let between = try workspace.soundClip("b.wav", "0.5*sin(24000*PI*t+PI/4)", seconds: 1)
        var faded = between
        (faded.fadeIn, faded.fadeOut) = (0.1, 0.1)
        let first = try await workspace.export(Timeline(clips: [faint]), to: "c.wav")
        let second = try await workspace.export(Timeline(clips: [faded]), to: "d.wav")
        #expect(abs(try #require(first.loudness) + 23) < 0.1)
        #expect(abs(try #require(second.truePeak) + 6.02) < 0.2)
    }

    @Test("A PQ film's light is measured, also when it comes from the cache")
    func light() throws {
        try workspace.write(
            "film.json",
            """
            {"output": {"size": "64x64", "color": "pq"},
             "clips": [{"color": "black", "duration": 0.2}],
             "layers": [{"color": "white", "scale": 0.5}]}
            """)
        for isCached in [false, true] {
            let run = try workspace.halation("render film.json --force --report - -o out.mp4")
            #expect(run.output.contains(#/"framesRendered": 0\b/#) == isCached)
            let light = try JSONDecoder().decode(ContentLight.self, from: Data(run.bytes))
            #expect(abs(light.maxCLL - 203) < 4 && abs(light.maxFALL - 50.75) < 2)
        }
    }

    @Test(
        "What cannot be written is refused, with the choices",
        arguments: [
            ("--codec prores --profile hqx -o out.mov", "proxy, lt, standard, hq or 4444"),
            ("--channels 4.0 -o out.mp4", "5.1"), ("--audio-track 1 -o out.mp4", "audioTrack"),
            ("--fps 29.97 --timecode 00:01:00;00 -o out.mov", "timecode"),
            ("--timecode 25:00:00:00 -o out.mov", "timecode"),
            ("--timecode 01:00:00:45 -o out.mov", "timecode"),
            ("--max-size 1M --crf 20 -o out.mp4", "--crf"),
        ])
    func refusals(options: String, mention: String) throws {
        try workspace.makeClip("in.mp4", seconds: 0.2, sound: "0.1")
        let run = try workspace.halation("render in.mp4 \(options)")
        #expect(run.status == 2 && run.errors.contains(mention))
    }
}

import HalationTestbed

/// Layouts of the output, and where each microphone is heard in them.
struct ChannelTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    /// A source for FFmpeg with a tone in each channel, of 1 kHz times the number given.
    private func tones(_ numbers: ClosedRange<Int>, layout: String) -> String {
        let waves = numbers.map { "0.1*sin(\($0)*2000*PI*t)" }.joined(separator: "|")
        return Workspace.sound(waves, seconds: 0.4) + ":c=\(layout)"
    }

    /// For each channel of a timeline's sound, the gain of each of some tones, in hundredths.
    private func gains(_ timeline: String, of count: Int) throws -> [[Int]] {
        try workspace.render(timeline, to: "out.wav")
        return try workspace.channels("out.wav").map { channel in
            let middle = Array(channel[4_800..<9_600])
            return (1...count).map {
                Int((middle.amplitude(at: Double($0) * 1_000) * 1_000).rounded())
            }
        }
    }

    @Test(
        "A source in the output's layout passes unchanged",
        arguments: [("mono", 1), ("stereo", 2), ("5.1", 6), ("7.1", 8)])
    func passing(layout: String, count: Int) throws {
        try workspace.ffmpeg(tones(1...count, layout: layout), "-c:a pcm_s24le in.wav")
        try workspace.halation("render in.wav --channels \(layout) --audio-codec pcm24 -o out.wav")
        #expect(try workspace.facts("out.wav", stream: "a:0")["channel_layout"] == layout)
        #expect(try workspace.channels("out.wav") == workspace.channels("in.wav"))
    }

    @Test("Each codec keeps 5.1 in its order", arguments: ["m4a", "opus", "flac"])
    func order(suffix: String) throws {
        let waves = [1_000, 2_000, 3_000, 100, 5_000, 6_000]
        let source = waves.map { "0.1*sin(\($0)*2*PI*t)" }.joined(separator: "|")
        try workspace.ffmpeg(Workspace.sound(source, seconds: 0.5) + ":c=5.1", "in.wav")
        try workspace.halation("render in.wav --channels 5.1 -o out.\(suffix)")
        let channels = try workspace.channels("out.\(suffix)")
        try #require(channels.count == 6)
        for (channel, wave) in zip(channels, waves) {
            #expect(abs(Array(channel[4_800..<14_400]).amplitude(at: Double(wave)) - 0.1) < 0.02)
        }
    }

    @Test("Channels are counted across tracks, and one is mono")
    func picking() throws {
        try workspace.ffmpeg(
            tones(1...2, layout: "stereo"), tones(3...4, layout: "stereo"),
            "-map 0 -map 1 -c:a pcm_s24le in.mov")
        func clip(_ keys: String) -> String { #"{"clips": [{"source": "in.mov", \#(keys)}]}"# }
        #expect(try gains(clip(#""channels": [2]"#), of: 4) == [[0, 0, 100, 0], [0, 0, 100, 0]])
        #expect(
            try gains(clip(#""channels": [3, 0]"#), of: 4) == [[0, 0, 0, 100], [100, 0, 0, 0]])
        try workspace.write("bad.json", clip(#""channels": [4]"#))
        let run = try workspace.halation("render bad.json -o bad.wav")
        #expect(run.errors.contains("clips[0].channels") && run.errors.contains("0, 1, 2 and 3"))
    }

    @Test("Panning keeps a sound's power", arguments: [-1, -0.5, 0, 0.25, 1])
    func panning(pan: Double) throws {
        try workspace.ffmpeg(tones(1...1, layout: "mono"), "in.wav")
        let angle = (pan + 1) * .pi / 4
        let expected = [cos(angle), sin(angle)].map { [Int(($0 * 141.42).rounded())] }
        #expect(try gains(#"{"clips": [{"source": "in.wav", "pan": \#(pan)}]}"#, of: 1) == expected)
    }

    @Test("A pan follows its keyframes")
    func moving() throws {
        try workspace.ffmpeg(Workspace.sound("0.25", seconds: 1), "in.wav")
        let keys = #"[{"at": 0, "value": -1}, {"at": 1, "value": 1}]"#
        try workspace.render(#"{"clips": [{"source": "in.wav", "pan": \#(keys)}]}"#, to: "out.wav")
        let error = try workspace.samples("out.wav").error(0.1, 0.9) {
            0.25 * 2.0.squareRoot() * cos($0 * .pi / 2)
        }
        #expect(error < 0.002)
    }

    @Test("In surround, mono is the centre and stereo is the front")
    func placing() throws {
        try workspace.ffmpeg(tones(1...2, layout: "stereo"), "music.wav")
        try workspace.ffmpeg(tones(3...3, layout: "mono"), "talk.wav")
        let film = """
            {"output": {"channels": "5.1"}, "clips": [{"source": "talk.wav"}],
             "layers": [{"source": "music.wav"}]}
            """
        let silent = [0, 0, 0]
        #expect(
            try gains(film, of: 3) == [
                [100, 0, 0], [0, 100, 0], [0, 0, 100], silent, silent, silent,
            ])
    }

    @Test("Music ducks under a voice, and under no other layer", arguments: [true, false])
    func voice(isVoice: Bool) throws {
        try workspace.ffmpeg(Workspace.sound("0.2*sin(2000*PI*t)", seconds: 3), "music.wav")
        try workspace.ffmpeg(Workspace.sound("0.2*sin(6000*PI*t)", seconds: 1), "talk.wav")
        try workspace.render(
            """
            {"clips": [{"color": "black", "duration": 3}],
             "layers": [{"source": "music.wav", "duck": 20},
                        {"source": "talk.wav", "at": 1, "voice": \(isVoice)}]}
            """, to: "out.wav")
        let sound = try workspace.samples("out.wav")
        #expect(abs(sound.left(0.2, 0.7).amplitude(at: 1_000) - 0.2) < 0.001)
        #expect(abs(sound.left(1.2, 1.7).amplitude(at: 1_000) - (isVoice ? 0.02 : 0.2)) < 0.001)
        #expect(abs(sound.left(1.2, 1.7).amplitude(at: 3_000) - 0.2) < 0.001)
    }

    @Test("A lead and a tail play the source's sound from before and after the picture")
    func splitEdit() throws {
        // Its level tells the source's time.
        try workspace.makeClip("in.mov", seconds: 3, sound: "t/10", options: "-c:a pcm_f32le")
        try workspace.render(
            """
            {"clips": [{"color": "black", "duration": 1},
                       {"source": "in.mov", "in": 1, "out": 2, "audioLead": 0.5, "audioTail": 0.25},
                       {"color": "black", "duration": 1}]}
            """, to: "out.wav")
        let sound = try workspace.samples("out.wav")
        #expect(sound.count == 3 * 48_000)
        #expect(sound.error(0.51, 2.24) { $0 / 10 } <= soundStep)
        #expect(sound.left(0, 0.49).peak == 0 && sound.left(2.26, 3).peak == 0)
    }
}

import FoundationEssentials
import HalationCore
import HalationHarness

/// The jobs that people do every day, each as a whole beside FFmpeg's best command for it.
struct EverydayWorkloads {
    let footage: Footage

    static let all: Workloads = [
        "hlg": { try Self(footage: $0).hlg(&$1) },
        "lut": { try Self(footage: $0).lut(&$1) },
        "logo": { try Self(footage: $0).logo(&$1) },
        "zoom": { try Self(footage: $0).zoom(&$1) },
        "vertical": { try Self(footage: $0).vertical(&$1) },
        "card": { try Self(footage: $0).card(&$1) },
        "talk": { try Self(footage: $0).talk(&$1) },
        "sizes": { try Self(footage: $0).sizes(&$1) },
        "batch": { try Self(footage: $0).batch(&$1) },
        "stabilize": { try Self(footage: $0).stabilize(&$1) },
        "sound": { try Self(footage: $0).sound(&$1) },
    ]

    private static let toVideo = "scale=out_range=tv:out_color_matrix=bt709,format=yuv420p"
    private static let samples = "/usr/share/forensics-samples/original-files"
    private static let photograph = "\(samples)/pic2/IMG_20191224_234846.jpg"
    private static let software = "--encoder software --decoder software --device cpu -q -y"

    /// Races one export against FFmpeg's, and compares their pictures.
    private func race(
        _ work: String, frames: Int, goal: Double, decibels: Double, own: String, peer: String,
        rounds: Int = 3, on board: inout Scoreboard
    ) throws {
        let laps = try board.race(
            work, frames: frames, rounds: rounds, in: footage,
            [
                "Halation": "halation render \(own) \(Self.software) --no-cache -o own.mp4",
                "FFmpeg": Footage.ffmpeg("\(peer) \(Footage.x264) peer.mp4"),
            ])
        try footage.requireFrames(frames, in: "own.mp4", "peer.mp4")
        board.expect(work, laps[0], atLeast: goal, times: laps[1])
        board.check(
            work, decibels: try footage.psnr("own.mp4", "peer.mp4"), against: "FFmpeg",
            atLeast: decibels)
    }

    func hlg(_ board: inout Scoreboard) throws {
        let input = try footage.file(
            "hlg.mp4",
            "-i \(footage.hd()) -vf zscale=t=arib-std-b67:p=bt2020:m=bt2020nc:npl=203,format=yuv420p10le "
                + "-c:v libx265 -preset ultrafast -b:v 12M -x265-params log-level=none")
        let filters =
            "zscale=t=linear:npl=203,format=gbrpf32le,zscale=p=bt709,tonemap=mobius:desat=0,"
            + "zscale=t=bt709:m=bt709:r=tv,format=yuv420p"
        // The two tone curves differ.
        try race(
            "Phone HLG to SDR", frames: 120, goal: 1.4, decibels: 20, own: input,
            peer: "-i \(input) -vf \(filters)", on: &board)
    }

    func lut(_ board: inout Scoreboard) throws {
        let rows = (0..<33 * 33 * 33).map { index in
            let levels = [index % 33, index / 33 % 33, index / 1_089].map { Double($0) / 32 }
            return levels.map { ($0 * $0 * (3 - 2 * $0)).formatted(places: 5) }.joined(
                separator: " ")
        }
        let table = try footage.write(
            "look.cube", (["LUT_3D_SIZE 33"] + rows + [""]).joined(separator: "\n"))
        try race(
            "4K to 1080p with a LUT", frames: 60, goal: 1.5, decibels: 35,
            own: "\(footage.uhd()) --size 1080p --effect \(table)",
            peer:
                "-i \(footage.uhd()) -vf scale=1920:1080,format=gbrp,lut3d=\(table),\(Self.toVideo)",
            on: &board)
    }

    func logo(_ board: inout Scoreboard) throws {
        _ = try footage.write(
            "words.srt",
            "1\n00:00:00,000 --> 00:00:02,000\nThe first words\n\n2\n00:00:02,000 --> 00:00:04,000\nAnd then some more\n"
        )
        let film = try footage.write(
            "logo.json",
            """
            {"clips": [{"source": "\(footage.hd())"}], "layers": [{"source": "words.srt"},
             {"source": "\(footage.logo())", "scale": 0.2, "position": [0.85, 0.05], "anchor": [0, 0]}]}
            """)
        // The two set their subtitles a little differently.
        try race(
            "A logo and subtitles", frames: 120, goal: 1.05, decibels: 25, own: film,
            peer:
                "-i \(footage.hd()) -i logo.png -lavfi [1]scale=out_color_matrix=bt709[l];[0][l]overlay=1632:54,subtitles=words.srt",
            on: &board)
    }

    func zoom(_ board: inout Scoreboard) throws {
        let still = try footage.file("9mp.jpg", "-i \(Self.photograph) -vf crop=4000:2250 -q:v 2")
        let film = try footage.write(
            "zoom.json",
            """
            {"output": {"size": "1920x1080", "fps": 30}, "clips": [{"source": "\(still)", "duration": 3,
             "scale": [{"at": 0, "value": 1}, {"at": 3, "value": 1.1}]}]}
            """)
        let path = "z=1+0.1*on/90:x=iw/2-iw/zoom/2:y=ih/2-ih/zoom/2:d=90:s=1920x1080:fps=30"
        try race(
            "A slow zoom on a photograph", frames: 90, goal: 1.1, decibels: 28, own: film,
            peer: "-i \(still) -vf \(Self.toVideo),zoompan=\(path)", on: &board)
    }

    func vertical(_ board: inout Scoreboard) throws {
        let graph =
            "split[a][b];[a]crop=608:1080,scale=270:480,gblur=sigma=10:steps=2,"
            + "scale=1080:1920:flags=bilinear[g];[b]scale=1080:608[f];[g][f]overlay=0:656"
        try race(
            "Vertical, over a blurred copy", frames: 120, goal: 1.05, decibels: 35,
            own: "\(footage.hd()) --size 1080x1920 --fit blur",
            peer: "-i \(footage.hd()) -lavfi \(graph)",
            on: &board)
    }

    func card(_ board: inout Scoreboard) throws {
        let work = "A title card of 10 s"
        let film = try footage.write(
            "card.json",
            """
            {"output": {"size": "1920x1080", "fps": 30}, "clips": [{"text": "Morning", "duration": 10,
             "style": {"size": 96, "font": "DejaVu Sans"}}]}
            """)
        let text = "drawtext=text=Morning:\(ExportWorkloads.lettering)"
        try race(
            work, frames: 300, goal: 5, decibels: 25, own: film,
            peer:
                "-f lavfi -i color=black:s=1920x1080:r=30:d=0.03 -vf \(text),\(Self.toVideo),loop=299:1",
            on: &board)
        try expectNoLarger(work, on: &board)
    }

    private func speech(seconds: Int) throws -> String {
        try footage.file(
            "speech-\(seconds).flac",
            "-stream_loop -1 -i \(Self.samples)/audio1/debian.wav -t \(seconds) -ac 2 -ar 48000")
    }

    func talk(_ board: inout Scoreboard) throws {
        let work = "Two minutes of talk over a still"
        let still = try footage.file(
            "slide.png", "-i \(Self.photograph) -vf crop=4000:2250,scale=1920:1080")
        let film = try footage.write(
            "talk.json",
            """
            {"output": {"fps": 30}, "clips": [{"source": "\(still)", "duration": 120}],
             "layers": [{"source": "\(speech(seconds: 120))"}]}
            """)
        try race(
            work, frames: 3_600, goal: 8, decibels: 38, own: film,
            peer:
                "-framerate 30 -i \(still) -i \(speech(seconds: 120)) -vf \(Self.toVideo),loop=-1:1 -frames:v 3600 \(Footage.aac)",
            rounds: 1, on: &board)
        try expectNoLarger(work, on: &board)
    }

    private func expectNoLarger(_ work: String, on board: inout Scoreboard) throws {
        let sizes = try ["own.mp4", "peer.mp4"].map {
            Double(try InputFile(footage.folder.appending(path: $0)).byteCount)
        }
        let ratio = sizes[0] / sizes[1]
        board.expect(
            work, "a file no larger than FFmpeg's", found: "\(ratio.formatted(places: 2))x",
            isMet: ratio <= 1)
    }

    func sizes(_ board: inout Scoreboard) throws {
        let work = "Three sizes from one 4K source"
        let own = ["1920x1080", "1280x720", "854x480"].enumerated().map {
            "--size \($1) --encoder software -o own\($0).mp4"
        }
        let graph =
            "scale=1920:1080,split[0o][x];[x]scale=1280:720,split[1o][y];[y]scale=854:480[2o]"
        let peer = (0..<3).map { "-map [\($0)o] \(Footage.x264) peer\($0).mp4" }
        let laps = try board.race(
            work, frames: 60, in: footage,
            [
                "Halation":
                    "halation render \(footage.uhd()) --decoder software --device cpu --no-cache -q -y \(own.joined(separator: " "))",
                "FFmpeg": Footage.ffmpeg(
                    "-i \(footage.uhd()) -filter_complex \(graph) \(peer.joined(separator: " "))"),
            ])
        try footage.requireFrames(60, in: "own0.mp4", "own1.mp4", "own2.mp4", "peer2.mp4")
        board.expect(work, laps[0], atLeast: 1, times: laps[1])
        board.check(
            work, decibels: try footage.psnr("own2.mp4", "peer2.mp4"), against: "FFmpeg",
            atLeast: 38)
    }

    func batch(_ board: inout Scoreboard) throws {
        let work = "Each further film of a batch, 2 s of 20 differing"
        let source = try footage.file(
            "20s.mp4", "-stream_loop 4 -i \(footage.hd()) -i \(speech(seconds: 20)) -c:v copy")
        let film = try footage.write(
            "guest.json",
            #"{"clips": [{"source": "\#(source)"}], "layers": [{"text": "{{id}}", "at": 3, "duration": 2}]}"#
        )
        try footage.run("halation cache clear")
        let seconds = try [["Ann"], ["Bea", "Cai", "Dov", "Eli"]].map { names in
            let table = try footage.write("guests.csv", (["id"] + names).joined(separator: "\n"))
            let run = try footage.run(
                "halation render \(film) --data \(table) \(Self.software) -o guests/{{id}}.mp4")
            return run.seconds / Double(names.count)
        }
        try footage.requireFrames(600, in: "guests/Ann.mp4", "guests/Eli.mp4")
        let ratio = seconds[0] / seconds[1]
        board.expect(
            work, "8x one export", found: "\(ratio.formatted(places: 2))x", isMet: ratio >= 8)
        board.check(
            work, decibels: try footage.psnr("guests/Eli.mp4", source), against: "the source",
            atLeast: 35)
    }

    func stabilize(_ board: inout Scoreboard) throws {
        let work = "Stabilising 1080p"
        let window = "3600:2024:200+60*sin(n*0.9):110+50*cos(n*1.3)"
        let input = try footage.file(
            "shaky.mp4",
            "-i \(Self.photograph) -vf crop=4000:2250,format=yuv420p,loop=119:1,setpts=N/30/TB,rotate=0.01*sin(n*0.7),crop=\(window),scale=1920:1080,noise=alls=3:allf=t -r 30 \(Footage.x264)"
        )
        let script = try footage.write(
            "vidstab.sh",
            Footage.ffmpeg("-i \(input) -vf vidstabdetect -f null -") + " && "
                + Footage.ffmpeg(
                    "-i \(input) -vf vidstabtransform=smoothing=30 \(Footage.x264) peer.mp4"))
        let laps = try board.race(
            work, frames: 120, rounds: 2, in: footage,
            [
                "Halation":
                    "halation render \(input) --stabilize \(Self.software) --no-cache -o own.mp4",
                "FFmpeg": "sh \(script)",
            ])
        try footage.requireFrames(120, in: "own.mp4", "peer.mp4")
        board.expect(work, laps[0], atLeast: 1.5, times: laps[1])
        // The scene stands still, so a steady film has each frame like the one before.
        let likeness = try ["own", "peer"].map { name in
            try footage.run(
                Footage.ffmpeg(
                    "-i \(name).mp4 -vf trim=start_frame=1 -fps_mode passthrough later.y4m"))
            return try footage.psnr("\(name).mp4", "later.y4m")
        }
        board.check(
            work, decibels: likeness[0], against: "each next frame, as FFmpeg has",
            atLeast: likeness[1])
    }

    func sound(_ board: inout Scoreboard) throws {
        let (work, input) = ("An hour of stereo with four effects", try speech(seconds: 3_600))
        let own = ["highpass", "denoise", "compress", "eq:gain=3"].map { "--audio-effect \($0)" }
        let graph =
            "highpass=f=80,afftdn=nr=12:nf=-50,acompressor=threshold=0.126:ratio=3:attack=10:release=150,equalizer=f=1000:t=q:w=1:g=3"
        let laps = try board.race(
            work, frames: 108_000, rounds: 1, in: footage,
            [
                "Halation":
                    "halation render \(input) \(own.joined(separator: " ")) -q -y -o own.wav",
                "FFmpeg": Footage.ffmpeg("-i \(input) -af \(graph) peer.wav"),
            ])
        board.expect(work, laps[0], atLeast: 1, times: laps[1])
        board.expect(
            work, "under 200 MB", found: "\(laps[0].megabytes.formatted(places: 0)) MB",
            isMet: laps[0].megabytes < 200)
        try footage.run("rm own.wav peer.wav")
    }
}

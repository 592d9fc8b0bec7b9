import HalationTestbed

/// Several outputs in one run, fixed key frames, and HLS.
struct SeveralOutputTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
        try workspace.makeClip("in.mp4", seconds: 3, sound: "0.3*sin(900*t)")
    }

    @discardableResult
    private func render(
        _ options: String, at place: SourceLocation = #_sourceLocation
    ) throws
        -> String
    {
        let run = try workspace.halation("render in.mp4 --device cpu \(options)")
        try #require(run.status == 0, "\(run.errors)", sourceLocation: place)
        return run.output
    }

    private func keyFrames(_ name: String) throws -> [Int] {
        let query = "ffprobe -v error -select_streams v -show_entries frame=key_frame"
        let flags = try workspace.run("\(query) -of default=nw=1:nk=1 \(name)".words).output
        return flags.split(separator: "\n").enumerated().filter { $1 == "1" }.map(\.offset)
    }

    @Test("Each output is its own export, byte for byte")
    func equality() throws {
        let outputs = [
            "--size 128x128 --effect sepia -o a.mp4", "--range 1-2 --codec vp9 -o b.mp4",
            "--fps 25 -o c.y4m", "-o d.wav", "--trim 2-3 --size 32x64 --fit blur -o e.y4m",
            "--range 0-0.2 -o f.gif",
        ]
        let report = try JSON(
            parsing: render("--no-cache --report - \(outputs.joined(separator: " "))"))
        guard case .array(let each) = report["outputs"] else {
            throw Subprocess.Failure("the report has no list of outputs")
        }
        let counts: [Int] = [90, 30, 75, 90, 30, 6]
        #expect(each.compactMap { $0["frames"] } == counts.map(\.json))
        for options in outputs {
            let name = String(try #require(options.words.last))
            let together = try workspace.bytes(name)
            try render("--no-cache --force \(options)")
            #expect(try workspace.bytes(name) == together, "\(name)")
        }
    }

    @Test("The library exports several sizes at once")
    func library() async throws {
        let engine = try TestDevice.quickest.engine()
        let timeline = Timeline(clips: [Clip(source: workspace["in.mp4"])])
        var renditions: [Rendition] = []
        for side in [64, 32, 16] {
            let size = Resolution(Size(width: side, height: side))
            let film = try await engine.build(timeline, size: size)
            renditions.append(Rendition(film, to: workspace["\(side).y4m"]))
        }
        #expect(try await engine.export(renditions).map(\.size?.width) == [64, 32, 16])
        for side in [64, 32, 16] {
            #expect(try workspace.frameNumbers("\(side).y4m") == Array(0..<90))
        }
    }

    @Test(
        "Nothing is written if any output is refused",
        arguments: [
            ("-o a.mp4 -o a.mp4", "two outputs"), ("-o a.mp4 -o b.mp4 --crf 20", "before its -o"),
            ("-o a.wav --codec vp9 -o b.mov", "cannot hold"), ("-y -o a.mp4 -o in.mp4", "input"),
            ("--crf 1 --crf 2 -o a.mp4 -o b.mp4", "twice"), ("--ladder 720p -o a.mp4", ".m3u8"),
            ("--ladder 720p,,x -o a.m3u8", "1080p:6M"),
            ("--smart --keyframes 1 -o a.mp4", "--smart"),
        ])
    func refusals(options: String, mention: String) throws {
        let run = try workspace.halation("render in.mp4 \(options)")
        #expect(run.status == 2 && run.errors.contains(mention), "\(run.errors)")
        #expect(workspace.folder.entries == ["in.mp4"])
    }

    @Test(
        "Key frames come at their interval, and not at cuts",
        arguments: ["--codec h264", "--codec hevc", "--codec vp9", "--bitrate 100k"])
    func keyframes(options: String) throws {
        try render("--trim 0-0.5 --trim 1.5-3 --keyframes 0.8 \(options) -o out.mp4")
        #expect(try keyFrames("out.mp4") == [0, 24, 48])
        let expected = [0..<15, 45..<90].flatMap(\.self)
        #expect(try workspace.frameNumbers("out.mp4") == expected)
    }

    @Test("A ladder has aligned segments, and a master playlist that describes them")
    func ladder() throws {
        try render("--ladder 128x128,64x64:80k --keyframes 1 -o 50%/a#b.m3u8")
        let lines = String(decoding: try workspace.bytes("50%/a#b.m3u8"), as: UTF8.self)
            .split(separator: "\n")
        #expect(
            lines.filter { !$0.hasPrefix("#") } == [
                "./a%23b-128p/index.m3u8", "./a%23b-64p/index.m3u8",
            ])
        for side in [128, 64] {
            let folder = "50%/a#b-\(side)p"
            let parts = try ["init.mp4", "0.m4s", "1.m4s", "2.m4s"].map {
                try workspace.bytes("\(folder)/\($0)")
            }
            try workspace.write("whole.mp4", bytes: parts.joined())
            #expect(try workspace.frameNumbers("whole.mp4") == Array(0..<90))
            #expect(try keyFrames("whole.mp4") == [0, 30, 60])
            let level = try #require(try workspace.facts("whole.mp4")["level"].flatMap { Int($0) })
            let line = try #require(lines.first { $0.contains("RESOLUTION=\(side)x\(side),") })
            #expect(line.contains("avc1.64000\(String(level, radix: 16)),mp4a.40.2"))
            let largest: Int = parts.dropFirst().map(\.count).max() ?? 0
            #expect(line.contains(":BANDWIDTH=\(8 * largest),"))
        }

        // A shorter film leaves none of the old segments, and nobody else's files are replaced.
        let shorter = "--ladder 64x64 --range 0-1 --force -o 50%/a#b.m3u8"
        try render(shorter)
        #expect(workspace["50%/a#b-64p"].entries?.sorted() == ["0.m4s", "index.m3u8", "init.mp4"])
        try workspace.write("50%/a#b-64p/notes.txt", "mine")
        #expect(try workspace.halation("render in.mp4 \(shorter)").errors.contains("other files"))
    }

    @Test("Shards render a ladder's segments")
    func shards() throws {
        let options = "--ladder 128x128,64x64 --keyframes 1 --cache-dir cache -o a.m3u8"
        for shard in 1...2 { try render("--shard \(shard)/2 \(options)") }
        #expect(!workspace["a.m3u8"].exists)
        let report = try JSON(parsing: render("--report - \(options)"))
        #expect(report["framesCached"] == 180.json)
        #expect(try workspace.frameNumbers("a-64p/index.m3u8") == Array(0..<90))
    }

    @Test(
        "Chromium plays a ladder",
        .enabled(if: Workspace.browserPython.exists, "Playwright is not in .build/studio"))
    func browser() throws {
        try render("--ladder 128x128,64x64 --keyframes 1 -o show/master.m3u8")
        // A stream's clock starts with its first decoding, a little before its first frame.
        let start = try workspace.facts("show/master-64p/index.m3u8")["start_time"]
        let lead = Int((try #require(start.flatMap { Double($0) }) * 30).rounded())
        let frames = [10, 45, 80]
        #expect(
            try workspace.played("show/master.m3u8", frames: frames.map { $0 + lead }) == frames)
    }
}

import HalationTestbed

/// Pictures that stand still, and segments that come again, are encoded once.
struct HeldPictureTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
        try workspace.makeClip("in.mp4", seconds: 1, first: 100)
        try workspace.ffmpeg(Workspace.numbered(seconds: 1, first: 7), "-frames:v 1 still.png")
    }

    /// A still, and then a nested film that moves and comes to rest within one segment.
    private func writeFilm(size: String) throws {
        try workspace.write(
            "film.json",
            """
            {"output": {"size": "\(size)", "fps": 30},
             "clips": [{"source": "still.png", "duration": 1, "fit": "stretch"},
                       {"timeline": {"clips": [
                           {"source": "in.mp4", "out": 0.5, "fit": "stretch"},
                           {"source": "still.png", "duration": 1.5, "fit": "stretch"}]}},
                       {"source": "in.mp4", "out": 0.2, "fit": "stretch"}]}
            """)
    }

    private static let expected =
        Array(repeating: 7, count: 30) + Array(100..<115) + Array(repeating: 7, count: 45)
        + Array(100..<106)

    @Test(
        "Held frames decode cleanly, in each of x264's entropy coders and formats",
        arguments: [
            ("64x64", "-o out.mp4"), ("328x184", "--no-cache -o out.ts"),
            ("96x80", "--preset ultrafast -o out.mkv"), ("64x64", "--preset slow -o out.mp4"),
            ("64x64", "--pixel-format yuv444p10le -o out.mp4"),
            ("64x64", "--pixel-format gray --crf 0 -o out.mp4"),
            ("128x64", "--profile baseline -o out.mp4"),
        ])
    func holding(size: String, options: String) throws {
        try writeFilm(size: size)
        let name = String(try #require(options.words.last))
        let run = try workspace.halation("render film.json --encoder software \(options)")
        try #require(run.status == 0, "\(run.errors)")
        #expect(try workspace.frameNumbers(name) == Self.expected)
        try workspace.expectSteadyPicture(name, count: Self.expected.count)
        // x264 would have made B-frames of most of these.
        let types = try workspace.run(
            "ffprobe -v error -show_entries frame=pict_type -of default=nw=1:nk=1 \(name)".words
        ).output.split(separator: "\n")
        #expect([1..<30, 46..<90].allSatisfy { Set(types[$0]) == ["P"] })
    }

    @Test("Any number of macroblocks can be skipped")
    func sizes() async throws {
        var random = SeededGenerator(seed: 18)
        for _ in 0..<8 {
            let size = Size(width: 2 * random.int(8...400), height: 2 * random.int(8...200))
            let timeline = Timeline(
                output: Output(size: Resolution(size), fps: 30),
                clips: [Clip(color: .white, duration: 0.7)])
            try await workspace.exportCaching(timeline, to: "out.mp4")
            try workspace.expectSteadyPicture("out.mp4", count: 21)
            #expect(Set(try workspace.pixels("out.mp4", as: "gray", filter: "scale=8:8")) == [255])
        }
    }

    @Test(
        "Chromium shows the same frames",
        .enabled(if: Workspace.browserPython.exists, "Playwright is not in .build/studio"))
    func browser() throws {
        try writeFilm(size: "128x128")
        try workspace.halation("render film.json --encoder software -o out.mp4")
        let frames = [0, 29, 44, 45, 47, 89, 90]
        #expect(try workspace.played("out.mp4", frames: frames) == frames.map { Self.expected[$0] })
    }

    @Test("Equal segments are encoded once, with or without the cache", arguments: ["h264", "vp9"])
    func repeats(codec: String) throws {
        let clip = #"{"source": "in.mp4", "out": 0.5}"#
        try workspace.write(
            "film.json", #"{"clips": [\#(clip), {"source": "in.mp4", "in": 0.5}, \#(clip)]}"#)
        for cache in ["--no-cache", "--cache-dir cache"] {
            let run = try workspace.halation(
                "render film.json --encoder software --codec \(codec) \(cache) --report - -y -o out.mp4"
            )
            #expect(try JSON(parsing: run.output)["framesRendered"] == 30.json)
            let expected = [100..<130, 100..<115].flatMap(\.self)
            #expect(try workspace.frameNumbers("out.mp4") == expected)
            try workspace.expectSteadyPicture("out.mp4", count: 45)
        }
    }

    @Test("A new title renders its own frames alone, and the sound not at all")
    func layerEdges() async throws {
        let url = try workspace.makeClip("talk.mp4", seconds: 5, sound: "0.3*sin(900*t)")
        var timeline = Timeline(clips: [Clip(source: url)])
        var reports: [ExportReport] = []
        for text in ["A", "B"] {
            var title = Clip(text: text, duration: 1)
            title.at = 2
            timeline.layers = [title]
            reports.append(try await workspace.exportCaching(timeline, to: "\(text).mp4"))
        }
        #expect(reports.map(\.framesRendered) == [150, 30])
        #expect(reports[1].loudness == reports[0].loudness)
        #expect(try workspace.samples("A.mp4") == workspace.samples("B.mp4"))
        #expect(workspace["cache/files-v1/sounds"].entries?.count == 1)

        timeline.clips[0].volume = 0.5
        try await workspace.exportCaching(timeline, to: "C.mp4")
        let peak = try workspace.samples("C.mp4").left(1, 2).peak
        #expect(abs(peak - 0.15) < 0.02)
    }
}

import HalationTestbed

struct FrameAccuracyTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    @Test("A trim of 1.0 to 3.5 s at 30 fps keeps source frames 30 to 104")
    func trimKeepsExactFrames() async throws {
        let source = try workspace.makeClip("in.mp4", seconds: 5)
        let report = try await workspace.export(
            Timeline(clips: [Clip(source: source, in: 1.0, out: 3.5)]), to: "out.mp4")
        #expect(report.duration == 2.5)
        #expect(report.frames == 75)
        #expect(try workspace.frameNumbers("out.mp4") == Array(30...104))
        #expect(try workspace.facts("out.mp4")["start_time"] == "0.000000")
        #expect(try workspace.facts("out.mp4")["duration"] == "2.500000")
    }

    @Test(
        "Random trims of mixed rates show the frames that the rule names",
        arguments: [Rational(24_000, 1_001), 25, 30, 60])
    func mixedRates(fps: Rational) async throws {
        let rates = [Rational(24_000, 1_001), 25, 30, 60]
        let sources = try rates.enumerated().map {
            try workspace.makeClip("\($0).mp4", rate: $1, seconds: 6, first: 1_000 * $0)
        }
        var random = SeededGenerator(seed: fps.numerator)
        var timeline = Timeline(output: Output(fps: fps), clips: [])
        var expected: [Int] = []
        for _ in 0..<30 {
            // Whole numbers of milliseconds, so that the rule below can be followed in integers.
            let (index, start, length) = (
                random.int(0...3), random.int(0...5_000), random.int(1...700)
            )
            timeline.clips.append(
                Clip(
                    source: sources[index], in: Rational(start, 1_000),
                    out: Rational(start + length, 1_000)))
            let (rate, count) = (
                rates[index],
                max(
                    (2 * length * fps.numerator + 1_000 * fps.denominator)
                        / (2_000 * fps.denominator), 1)
            )
            // Times in ticks of 1/120,000 s, in which every one of these rates has a whole step.
            let (step, sourceStep) = (
                120_000 * fps.denominator / fps.numerator,
                120_000 * rate.denominator / rate.numerator
            )
            expected += (0..<count).map {
                1_000 * index + (2 * (120 * start + $0 * step) + min(step, sourceStep) - 1)
                    / (2 * sourceStep)
            }
        }
        try await workspace.export(timeline, to: "out.y4m")
        #expect(try workspace.frameNumbers("out.y4m") == expected)
    }

    @Test("A click stays on its flash after 100 cuts", arguments: ["out.mp4", "out.mov"])
    func clickOnFlash(output: String) async throws {
        // Frame 60 starts at 2.002 s, and so does a burst of sound.
        let rate = Rational(30_000, 1_001)
        try workspace.ffmpeg(
            Workspace.numbered(rate: rate, seconds: 4),
            Workspace.sound("0.8*between(t,2.002,2.01)", seconds: 4, rate: 44_100),
            Workspace.longGOP, "-c:a pcm_s16le in.mov")
        var random = SeededGenerator(seed: 7)
        let clips = (0..<100).map { _ in
            Clip(
                source: workspace["in.mov"], in: Rational(random.int(52...58)) / rate,
                out: Rational(random.int(62...66)) / rate)
        }
        try await workspace.export(Timeline(clips: clips), to: output) {
            $0.encoding.audioCodec = output == "out.mov" ? .pcm : .aac
        }

        let flashes = try workspace.frameNumbers(output).enumerated().filter { $1 == 60 }.map {
            Double($0.offset) / rate.doubleValue
        }
        let sound = try workspace.samples(output)
        var clicks: [Double] = []
        for index in sound.indices
        where sound[index].x > 0.4 && Double(index) / 48_000 > (clicks.last ?? -1) + 0.05 {
            clicks.append(Double(index) / 48_000)
        }
        #expect(flashes.count == 100)
        #expect(clicks.count == 100)
        #expect(zip(flashes, clicks).allSatisfy { abs($0 - $1) < 0.002 })
    }

    @Test("Frames are held over the gaps of a variable rate")
    func variableRate() async throws {
        try workspace.ffmpeg(
            Workspace.numbered(seconds: 3) + ",select='lt(n,30)+not(mod(n,10))+eq(n,89)'",
            "-fps_mode passthrough", Workspace.longGOP, "-bf 0 in.mp4")
        try await workspace.export(
            Timeline(clips: [Clip(source: workspace["in.mp4"])]), to: "out.y4m")
        #expect(
            try workspace.frameNumbers("out.y4m")
                == (0..<90).map { $0 < 30 || $0 == 89 ? $0 : $0 / 10 * 10 })
    }

    @Test("The frames that an edit list hides are neither shown nor counted")
    func editList() async throws {
        try workspace.makeClip("whole.mp4", seconds: 3)
        try workspace.ffmpeg("-ss 0.5 -i whole.mp4 -c copy in.mp4")
        try await workspace.export(
            Timeline(clips: [Clip(source: workspace["in.mp4"])]), to: "out.y4m")
        #expect(try workspace.frameNumbers("out.y4m") == Array(15..<90))
    }

    @Test("A still is the export's own frame")
    func stillMatchesTime() async throws {
        let engine = try TestDevice.quickest.engine()
        let source = try workspace.makeClip("in.mp4", seconds: 5)
        let composition = try await engine.build(Timeline(clips: [Clip(source: source, in: 1)]))
        try await engine.frame(of: composition, at: 1.2).write(to: workspace["still.png"])
        #expect(try workspace.frameNumbers("still.png") == [66])
    }
}

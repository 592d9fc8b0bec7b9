import HalationTestbed

@testable import Halation

struct PreviewTests {
    let workspace: Workspace
    let engine: CompositionEngine
    let source: URL

    init() throws {
        workspace = try Workspace()
        engine = try workspace.engine()
        source = try workspace.makeClip("in.mp4", seconds: 4, sound: "0.5*sin(2*PI*440*t)")
    }

    /// Source frames 60 to 89, and then 15 to 44.
    private func cuts(effects: [Effect] = []) async throws -> Composition {
        try await engine.build(
            Timeline(clips: [
                Clip(source: source, in: 2, out: 3, effects: effects),
                Clip(source: source, in: 0.5, out: 1.5, effects: effects),
            ]))
    }

    private let cutNumbers = Array(60..<90) + Array(15..<45)

    @Test("Unpaced, it plays the export's frames and the export's sound", arguments: [false, true])
    func playsTheFilm(hasProxy: Bool) async throws {
        if hasProxy { try await engine.prepareProxy(of: source) }
        var viewer = Viewer(engine, try await cuts(), isPaced: false)
        let frames = try await viewer.play()
        #expect(try frames.map { try $0.still.number() } == cutNumbers)
        #expect(frames.map(\.time) == (0..<60).map { Rational($0, 30) })
        #expect(!hasProxy || frames.allSatisfy(\.isFromProxies))
        #expect(viewer.statuses.last?.framesDropped == 0)

        try await engine.export(cuts(), to: workspace["out.wav"])
        let exported = try workspace.samples("out.wav").flatMap { [$0.x, $0.y] }
        let heard = viewer.sounds.flatMap(\.samples)
        #expect(heard.count == 2 * 2 * 48_000)
        #expect(exported.count == heard.count)
        #expect(zip(heard, exported).allSatisfy { abs($0 - $1) <= 1.0 / 32_768 })
    }

    @Test("In real time no frame comes early, and each is shown or counted as dropped")
    func pacing() async throws {
        var viewer = Viewer(engine, try await cuts())
        let start = ContinuousClock.now
        let frames = try await viewer.play()
        #expect((.now - start).seconds >= 2)
        #expect(try frames.allSatisfy { try $0.still.number() == cutNumbers[$0.number] })
        #expect(frames.map(\.number) == Set(frames.map(\.number)).sorted())
        #expect(frames.count + viewer.preview.status.framesDropped == 60)
        #expect(try await viewer.frame().number == 59)
    }

    @Test(
        "Other rates show every nth frame, in silence, and end on the film's end",
        arguments: [2, 8, -1, -4])
    func rates(rate: Int) async throws {
        var viewer = Viewer(engine, try await cuts(), isPaced: false)
        let (first, last) = rate > 0 ? (0, 59) : (59, 0)
        viewer.preview.seek(to: Rational(first, 30))
        _ = try await viewer.frame { $0.number == first }
        let wanted = Array(stride(from: first, to: last, by: rate)) + [last]
        let shown = try await viewer.play(rate: rate).map { try $0.still.number() }
        #expect(shown == wanted.map { cutNumbers[$0] })
        #expect(viewer.sounds.isEmpty)
    }

    @Test("A loop goes round, with its sound unbroken")
    func looping() async throws {
        var viewer = Viewer(engine, try await cuts(), isPaced: false, loops: true)
        #expect(try await viewer.play(count: 150).map(\.number) == (0..<150).map { $0 % 60 })
        for (block, next) in zip(viewer.sounds, viewer.sounds.dropFirst()) {
            let end = block.time + Rational(block.samples.count / 2, 48_000)
            #expect(next.time == (end == 2 ? 0 : end))
        }
        #expect(viewer.sounds.count { $0.time == 0 } == 3)
    }

    @Test("After any seeks and steps, the frame that stays is the one asked for", arguments: 0..<3)
    func scrubbing(seed: Int) async throws {
        var random = SeededGenerator(seed: seed)
        var viewer = Viewer(engine, try await cuts())
        var position = 0
        for _ in 0..<12 {
            for _ in 0..<random.int(1...4) {
                let amount = random.int(-20...80)
                if random.int(0...1) == 0 {
                    viewer.preview.seek(to: Rational(amount, 30))
                    position = amount.clamped(to: 0...59)
                } else {
                    viewer.preview.step(by: amount / 8)
                    position = (position + amount / 8).clamped(to: 0...59)
                }
            }
            let frame = try await viewer.frame { $0.number == position }
            #expect(try frame.still.number() == cutNumbers[position])
        }
    }

    @Test("An edit shows without a stop, and no frame is lost or repeated")
    func editing() async throws {
        var viewer = Viewer(engine, try await cuts(), isPaced: false)
        var frames = try await viewer.play(count: 20)
        viewer.preview.replace(with: try await cuts(effects: [Effect("invert")]))
        frames += try await viewer.play()
        #expect(frames.map(\.number) == Array(0..<60))
        #expect(
            try frames[24...].map { try $0.still.number() } == cutNumbers[24...].map { $0 ^ 0xFFFF }
        )
        #expect(viewer.sounds.flatMap(\.samples).count == 2 * 2 * 48_000)
    }

    @Test("An edit that ends the film before the playhead pauses on its last frame")
    func shortening() async throws {
        var viewer = Viewer(engine, try await cuts(), isPaced: false)
        _ = try await viewer.play(count: 40)
        viewer.preview.replace(
            with: try await engine.build(Timeline(clips: [Clip(source: source, out: 0.5)])))
        _ = try await viewer.play()
        #expect(try await viewer.frame().still.number() == 14)
    }

    @Test("A slow device drops frames, says so, and draws smaller")
    func fallingBehind() async throws {
        let slow = try workspace.engine(
            renderer: SlowRenderer(inner: TestDevice.quickest.renderer()))
        var viewer = Viewer(slow, try await cuts(effects: [Effect("brightness")]), loops: true)
        viewer.preview.play()
        let frame = try await viewer.frame { $0.still.size.width < 64 }
        // A reader that is slow too may miss the first step down.
        #expect([48, 32, 24, 16].map { Size(width: $0, height: $0) }.contains(frame.still.size))
        #expect(viewer.statuses.contains { $0.isBehind && $0.framesDropped > 0 })
        viewer.preview.pause()
        _ = try await viewer.frame { $0.still.size.width == 64 }
    }

    @Test("A source that has gone is an error, after which another film still plays")
    func failing() async throws {
        let other = try workspace.makeClip("other.mp4", seconds: 1)
        let film = try await engine.build(Timeline(clips: [Clip(source: other)]))
        try FileManager.default.removeItem(at: other)
        var viewer = Viewer(engine, film)
        #expect(try await failure { try await viewer.frame() }.file?.hasSuffix("other.mp4") == true)
        viewer.preview.replace(with: try await cuts())
        #expect(try await viewer.frame().still.number() == 60)
    }

    @Test("Subtitles that break while it plays are a warning")
    func brokenSubtitles() async throws {
        let cues = try workspace.write("cues.srt", "1\n00:00:00,000 --> 00:00:09,000\nHello\n")
        let film = try await engine.build(
            Timeline(clips: [Clip(source: source, out: 1)], layers: [Clip(source: cues)]))
        try FileManager.default.removeItem(at: cues)
        var viewer = Viewer(engine, film, isPaced: false)
        #expect(try await viewer.play().count == 30)
        #expect(viewer.warnings.map(\.code) == [.unreadableFile])
    }

    @Test("Closing ends the events")
    func closing() async throws {
        let preview = engine.preview(try await cuts())
        for await event in preview.events where event.frame != nil {
            preview.close()
        }
        #expect(await preview.events.first { _ in true } == nil)
    }

    @Test("A paused frame is the export's, scaled, with its blur and its title")
    func matchesExport() async throws {
        try workspace.ffmpeg(
            "-f lavfi -i mandelbrot=s=1920x1080:r=30 -frames:v 3 -vf gblur=sigma=1",
            "-pix_fmt yuv420p -preset ultrafast -crf 12 -colorspace bt709 large.mp4")
        var title = Clip(text: "A title")
        title.style.size = 160
        let effects = [Effect("blur", ["radius": 3]), Effect("sepia"), Effect("vignette")]
        let film = try await engine.build(
            Timeline(
                clips: [Clip(source: workspace["large.mp4"], effects: effects)], layers: [title]))
        try await engine.frame(of: film, at: 0).write(to: workspace["export.png"])
        try await engine.prepareProxy(of: workspace["large.mp4"])
        var viewer = Viewer(engine, film)
        let sharpened = try await viewer.frame { !$0.isFromProxies }
        for still in [try await engine.draft(of: film, at: 0), sharpened.still] {
            #expect(still.size == Size(width: 1_280, height: 720))
            try still.write(to: workspace["preview.png"], replacing: true)
            #expect(try workspace.decibels(of: "preview.png", against: "export.png") >= 35)
            try workspace.write("preview.jpg", bytes: still.jpeg(quality: 95))
            #expect(try workspace.decibels(of: "preview.jpg", against: "preview.png") >= 38)
        }
    }
}

/// Takes three frames' time for each frame.
private final class SlowRenderer: Renderer {
    private let inner: any Renderer

    init(inner: any Renderer) {
        self.inner = inner
    }

    var device: DeviceDescription { inner.device }
    var concurrency: Int { 1 }

    func render(_ plan: FramePlan, from sources: [Frame]) throws -> Rendering {
        usleep(100_000)
        return try inner.render(plan, from: sources)
    }
}

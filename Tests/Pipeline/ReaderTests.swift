import HalationTestbed

/// How requests are dealt out to readers.
struct ReaderTests {
    let workspace: Workspace
    /// 120 frames, with a key frame in every 48.
    let source: URL

    init() throws {
        workspace = try Workspace()
        source = try workspace.makeClip("a.mp4", seconds: 4)
    }

    @Test("A hidden clip, an unseen layer and a second showing decode nothing")
    func nothingTwice() async throws {
        let (clip, other) = (
            Clip(source: source), Clip(source: try workspace.makeClip("b.mp4", seconds: 4))
        )
        var (unseen, inset) = (other, clip)
        (unseen.opacity, inset.scale) = (0, 0.3)
        for layer in [other, unseen, inset] {
            #expect(
                try await workspace.cost(of: Timeline(clips: [clip], layers: [layer])).frames == 120
            )
        }
    }

    @Test("A clip that is hidden for a moment carries on without a seek")
    func brieflyHidden() async throws {
        let covers = (0..<8).map { index in
            var cover = Clip(color: .white, duration: 0.1)
            cover.at = Rational(index, 2) + 0.2
            return cover
        }
        let cost = try await workspace.cost(
            of: Timeline(clips: [Clip(source: source)], layers: covers))
        #expect(cost.seeks == 0 && cost.frames <= 120)
    }

    @Test("Cuts that follow each other in one file share a decoder")
    func runsOfCuts() async throws {
        let clips = (0..<10).map {
            Clip(source: source, in: Rational($0, 3), out: Rational($0, 3) + 0.2)
        }
        let cost = try await workspace.cost(of: Timeline(clips: clips))
        #expect(cost.seeks == 0 && cost.frames <= 100)
    }

    @Test("Backwards, a preview decodes what an export does: each frame about once")
    func backwards() async throws {
        var reversed = Clip(source: source)
        reversed.reverse = true
        let viewing = FramePipeline.Purpose.viewing(usesProxies: false)
        let costs = [
            try await workspace.cost(of: Timeline(clips: [reversed])),
            try await workspace.cost(of: Timeline(clips: [reversed]), for: viewing),
            try await workspace.cost(
                of: Timeline(clips: [Clip(source: source)]), for: viewing, step: -1),
        ]
        #expect(costs.allSatisfy { $0.frames <= 130 && $0.seeks <= 4 }, "\(costs)")
    }

    @Test("A nested film at another rate plays backwards without a seek for each frame")
    func unsteadySteps() async throws {
        var clip = Clip(timeline: Timeline(output: Output(fps: 30), clips: [Clip(source: source)]))
        clip.reverse = true
        let film = Timeline(output: Output(fps: 25), clips: [clip])
        #expect(try await workspace.cost(of: film).seeks <= 4)
        try await workspace.export(film, to: "out.y4m")
        // Frame k stands for (99 - k) / 25 s, and shows the frame that is nearest to that.
        #expect(
            try workspace.frameNumbers("out.y4m") == (0..<100).map { (12 * (99 - $0) + 4) / 10 })
    }

    @Test(
        "A layer whose later images have alpha, or another shape, stops hiding",
        arguments: ["red@0:s=64x64,format=rgba", "red:s=2x64,format=rgb24"])
    func coverFails(later: String) async throws {
        try workspace.ffmpeg("-f lavfi -i color=black:s=64x64,format=rgb24 -frames:v 3 %d.png")
        try workspace.ffmpeg("-f lavfi -i color=\(later) -frames:v 3 -start_number 4 %d.png")
        let film = Timeline(
            clips: [Clip(source: source, in: 1, out: 1.2)],
            layers: [Clip(source: workspace["%d.png"])])
        try await workspace.export(film, to: "out.y4m")
        #expect(try workspace.frameNumbers("out.y4m") == [0, 0, 0, 33, 34, 35])
    }

    @Test("Too little memory is refused by the outline, unless the clips are hidden or shared")
    func memory() async throws {
        var settings = EngineSettings()
        (settings.memory, settings.threads) = (100_000, 2)
        let engine = try TestDevice.quickest.engine(settings)
        var layer = Clip(source: source, in: 1)
        (layer.at, layer.scale) = (3, 0.5)
        var film = Timeline(clips: [Clip(source: source)], layers: [layer])
        let refusal = try await failure { [film] in
            try await engine.outline(engine.build(film), to: workspace["out.mp4"])
        }
        #expect(refusal.code == .limitExceeded && refusal.message.contains("at 3 s"))
        for (start, scale) in [(Time(3), 0.5), (1, 1)] {
            (film.layers[0].in, film.layers[0].scale) = (start, Animated(scale))
            #expect(
                try await engine.outline(engine.build(film), to: workspace["out.mp4"]).report.frames
                    == 120)
        }
    }
}

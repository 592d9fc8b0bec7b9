import HalationTestbed

@testable import Halation

/// Every route to a frame gives it the state that the manual's formula says.
struct FeedbackTests {
    let workspace: Workspace
    /// At 2 fps a block has 16 frames.
    let source: URL

    init() throws {
        workspace = try Workspace()
        source = try workspace.makeClip("in.mp4", rate: 2, seconds: 25)
        // It shows, as `Workspace.numbered` does, how many frames its run has had.
        try workspace.write(
            "count.glsl",
            """
            #pragma pass count = add size 1x1 data float feedback 5
            vec4 add(vec2 uv) { return previous(count, uv) + 1.0; }
            vec4 effect(vec2 uv) {
                ivec2 square = ivec2(uv * 4.0);
                return vec4(vec3((int(count(uv).x) >> (square.x + 4 * square.y)) & 1), 1);
            }
            """)
    }

    private func film(memory: String) throws -> Timeline {
        let effect = try Effect(parsing: "\(workspace["count.glsl"].path):memory=\(memory)")
        return Timeline(clips: [Clip(source: source, effects: [effect])])
    }

    private func expected(_ frames: Range<Int>, memory: String) -> [Int] {
        frames.map { frame in frame + 1 - (Int(memory).map { max(0, frame / 16 * 16 - $0) } ?? 0) }
    }

    @Test("Exports, ranges, jobs, shards and stills agree", arguments: ["0", "5", "20", "all"])
    func routes(memory: String) async throws {
        let film = try film(memory: memory)
        try await workspace.export(film, to: "whole.y4m")
        #expect(try workspace.frameNumbers("whole.y4m") == expected(0..<50, memory: memory))
        try await workspace.export(film, to: "range.y4m") { ($0.start, $0.end) = (15, 20) }
        #expect(try workspace.frameNumbers("range.y4m") == expected(30..<40, memory: memory))
        try await workspace.exportCaching(film, to: "jobs.mp4") { $0.jobs = 3 }
        #expect(try workspace.frameNumbers("jobs.mp4") == expected(0..<50, memory: memory))

        try workspace.write("film.json", film.json())
        for shard in ["--shard 2/2", "--shard 1/2", ""] {
            let run = try workspace.halation(
                "render film.json --cache-dir shared -o shards.mp4 \(shard)")
            #expect(run.status == 0, "\(run.errors)")
        }
        #expect(try workspace.frameNumbers("shards.mp4") == expected(0..<50, memory: memory))
        let engine = try TestDevice.vulkan.engine()
        let still = try await engine.frame(of: engine.build(film), at: 16.5)
        #expect(try [still.number()] == expected(33..<34, memory: memory))
    }

    @Test("An export decodes each frame once, through a window and across blocks")
    func decodedOnce() async throws {
        var film = try film(memory: "5")
        film.clips[0].effects.insert(Effect("motion-blur"), at: 0)
        let engine = try workspace.engine()
        let composition = try await engine.build(film)
        let resources = await engine.resources
        let cost = try await onDedicatedThread("test") { _ in
            let pipeline = FramePipeline(for: .export, resources: resources)
            defer { pipeline.close() }
            for frame in 0..<50 {
                _ = try pipeline.inputs(ofFrame: frame, in: composition, on: .init(step: 1) {})
            }
            return pipeline.metrics.totals.decoding
        }
        #expect(cost.frames == 50 && cost.seeks == 0)
    }

    @Test(
        "A checkpoint spares the way to a frame, unless it is damaged",
        arguments: [TestDevice.vulkan, .quickest])
    func checkpoints(device: TestDevice) async throws {
        let engine = try workspace.engine(renderer: device.renderer())
        let composition = try await engine.build(film(memory: "all"))
        let resources = await engine.resources
        func draw() async throws -> (number: Int, decoded: Int) {
            try await onDedicatedThread("test") { group in
                let pipeline = FramePipeline(for: .export, resources: resources)
                defer { pipeline.close() }
                let still = try Still(
                    frame: 49, of: composition, from: pipeline, resources: resources, group: group)
                return (try still.number(), pipeline.metrics.totals.decoding.frames)
            }
        }
        #expect(try await draw() == (50, 50))
        #expect(workspace.cached("checkpoints").count == 3)
        // The source has a key frame at 48.
        #expect(try await draw() == (50, 2))
        for name in workspace.cached("checkpoints") {
            var bytes = try workspace.bytes(name)
            bytes[try #require(bytes.firstIndex(of: 10)) + 3] ^= 1
            try workspace.write(name, bytes: bytes)
        }
        #expect(try await draw() == (50, 50))
    }

    @Test("A seek shows an approximate frame, and then the exact one")
    func preview() async throws {
        let engine = try workspace.engine()
        var viewer = Viewer(engine, try await engine.build(film(memory: "all")), isPaced: false)
        // It plays, since a paused frame may be exact before a slow reader has seen it.
        viewer.preview.play(rate: 1)
        viewer.preview.seek(to: 20)
        let first = try await viewer.frame { $0.number == 40 }
        #expect(try first.isApproximate && first.still.number() < 20)
        viewer.preview.pause()
        viewer.preview.seek(to: 20)
        let exact = try await viewer.frame { $0.number == 40 && !$0.isApproximate }
        #expect(try exact.still.number() == 41)
    }

    @Test("Frames in reach count against the memory")
    func memory() async throws {
        var settings = EngineSettings()
        // Thirteen frames of 64 by 64 in half floats take 416 KiB, and a decoder 66 KiB.
        (settings.memory, settings.threads) = (300_000, 2)
        let engine = try TestDevice.quickest.engine(settings)
        let film = Timeline(clips: [Clip(source: source, effects: [Effect("motion-blur")])])
        let refusal = try await failure {
            try await engine.outline(engine.build(film), to: workspace["out.mp4"])
        }
        #expect(refusal.code == .limitExceeded && refusal.message.contains("--memory"))
    }

    @Test("`shader test` finds a seam, and a memory that hides it")
    func seam() async throws {
        let url = try workspace.write(
            "slow.glsl",
            """
            #pragma pass level = rise size 1x1 data float feedback 4
            vec4 rise(vec2 uv) { return mix(vec4(1), previous(level, uv), 0.8); }
            vec4 effect(vec2 uv) { return vec4(level(uv).rgb, 1); }
            """)
        let trial = try await TestDevice.quickest.engine().trial(of: Effect(url.path))
        let seam = try #require(await trial.seam(tolerance: 3))
        // After five frames 0.8^5 of 255 is missing, after 16 it is 7.2, and after 31 it is 0.25.
        #expect([83, 84].contains(seam.own?.step))
        #expect(seam.suggestion == 30)
    }
}

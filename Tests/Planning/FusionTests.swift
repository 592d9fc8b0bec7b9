import HalationTestbed

struct FusionTests {
    let video: Frame

    init() throws {
        video = try Frame.make(FrameFormat(size: Size(64, 36), pixels: .yuv420)) { _, _, _ in 128 }
    }

    private func passes(_ scene: Scene, frame: Int = 0) throws -> [Pass] {
        try scene.plan(frame: frame, as: .yuv420).plan.passes
    }

    @Test("A frame that needs no work is not touched")
    func untouched() throws {
        #expect(try passes(Scene(video)).isEmpty)
        var disabled = Effect("sepia")
        disabled.enabled = false
        #expect(try passes(Scene(video, effects: [disabled])).isEmpty)
    }

    @Test("Conversion, a turn, scaling and five per-pixel effects are one pass")
    func onePass() throws {
        var scene = Scene(size: Size(32, 32))
        var clip = scene.clip(video, orientation: Orientation(a: 0, b: 1, c: -1, d: 0))
        clip.effects = ["exposure", "contrast", "saturation", "sepia", "vignette"].map {
            Effect($0)
        }
        scene.timeline.clips = [clip]
        #expect(try passes(scene).count == 1)
    }

    @Test("A pass ends only before an effect that reads its neighbours")
    func cutsAtNeighbours() throws {
        let workspace = try Workspace()
        let shift = try Effect(
            glsl: "vec4 effect(vec2 uv) { return source(uv + 0.1); }", in: workspace)
        let inPlace = try Effect(
            glsl: "vec4 effect(vec2 uv) { return source(uv) * uv.x; }", in: workspace)
        #expect(
            try passes(Scene(video, effects: [Effect("sepia"), inPlace, Effect("invert")])).count
                == 1)
        #expect(
            try passes(Scene(video, effects: [Effect("sepia"), shift, Effect("invert")])).count == 2
        )
    }

    @Test("Animation changes a plan's values, and never its programs")
    func animationKeepsPrograms() throws {
        func ramp<Value>(_ from: Value, _ to: Value) -> Animated<Value> {
            Animated(keyframes: [Keyframe(at: 0, value: from), Keyframe(at: 2, value: to)])
        }
        var scene = Scene(video, effects: [Effect("hue", ["degrees": ramp(0, 90)])])
        var layer = scene.clip(video)
        (layer.scale, layer.opacity, layer.rotation) = (ramp(0.3, 0.6), ramp(0.2, 0.9), ramp(5, 40))
        layer.position = ramp([0.3, 0.3], [0.6, 0.7])
        scene.timeline.layers = [layer]
        let plans = try (0..<60).map { try passes(scene, frame: $0) }
        #expect(Set(plans).count == 60)
        #expect(Set(plans.map { $0.map(\.program) }).count == 1)
    }
}

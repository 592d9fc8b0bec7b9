import HalationTestbed

/// What effects draw from other frames, against formulas.
struct TemporalEffectTests {
    static let devices = [TestDevice.vulkan, .quickest]

    let workspace: Workspace
    let frames: [Frame]

    init() throws {
        workspace = try Workspace()
        frames = try (0..<12).map { try .noise(seed: $0) }
    }

    private func scene(_ effects: [Effect], of frames: [Frame]? = nil) -> Scene {
        let frames = frames ?? self.frames
        var scene = Scene(size: frames[0].format.size)
        var clip = scene.clip(frames[0], then: Array(frames.dropFirst()))
        (clip.effects, clip.out) = (effects, Rational(frames.count, 30))
        scene.timeline.clips = [clip]
        return scene
    }

    private func flat(_ tones: [Double]) throws -> [Frame] {
        try tones.map { tone in try .picture(Size(16, 8)) { _, _ in RGBA(repeating: tone) } }
    }

    @Test(
        "Neighbours are the effect's own input, held at the clip's ends", arguments: TestDevice.all)
    func neighbours(device: TestDevice) throws {
        let effect = try Effect(
            glsl: """
                #pragma frames -2 3
                vec4 effect(vec2 uv) {
                    return vec4(source(uv, -2).r, source(uv).g, source(uv, frame + 3).b, 1);
                }
                """, in: workspace)
        for frame in [1, 10] {
            let result = try scene([Effect("invert"), effect]).render(on: device, frame: frame)
            let error = result.error { x, y in
                let shown = [max(frame - 2, 0), frame, min(frame + 3, 11)].map { frames[$0][x, y] }
                return RGBA(1 - shown[0].x, 1 - shown[1].y, 1 - shown[2].z, 1)
            }
            #expect(error < 1)
        }
    }

    @Test("Sixteen frames each way can be read at once", arguments: devices)
    func widest(device: TestDevice) throws {
        let effect = try Effect(
            glsl: """
                #pragma frames -16 16
                vec4 effect(vec2 uv) {
                    vec4 sum = vec4(0);
                    for (int k = -16; k <= 16; ++k) sum += source(uv, k);
                    return sum / 33.0;
                }
                """, in: workspace)
        let many = try (0..<33).map { try Frame.noise(Size(8, 4), seed: $0) }
        let result = try scene([effect], of: many).render(on: device, frame: 16)
        #expect(result.error { x, y in many.reduce(.zero) { $0 + $1[x, y] } / 33 } < 1)
    }

    @Test("Trails are the lighter of a frame and what fades toward it", arguments: TestDevice.all)
    func trails(device: TestDevice) throws {
        let result = try scene([Effect("trails", ["decay": 0.75])]).render(on: device, frame: 5)
        let error = result.error { x, y in
            frames[1...5].reduce(frames[0][x, y]) {
                pointwiseMax($1[x, y], $0 * 0.75 + $1[x, y] / 4)
            }
        }
        #expect(error < 1.5)
    }

    @Test("Motion blur mixes light, with the outer frames in part", arguments: devices)
    func motionBlur(device: TestDevice) throws {
        let result = try scene([Effect("motion-blur", ["shutter": 2])]).render(on: device, frame: 4)
        let error = result.error { x, y in
            let mixed = (0..<3).map { part in
                zip(3...5, [0.25, 0.5, 0.25]).reduce(0) {
                    $0 + pow(frames[$1.0][x, y][part], 2.4) * $1.1
                }
            }
            return RGBA(SIMD3(mixed.map { pow($0, 1 / 2.4) }), 1)
        }
        #expect(error < 1.5)
    }

    @Test("Deflicker gives a frame the brightness of those around it", arguments: devices)
    func deflicker(device: TestDevice) throws {
        let flickering = try flat((0..<12).map { $0 % 2 == 0 ? 0.4 : 0.6 })
        for frame in [5, 6] {
            let scene = scene([Effect("deflicker", ["radius": 1])], of: flickering)
            #expect(
                try scene.render(on: device, frame: frame).error { _, _ in [0.5, 0.5, 0.5, 1] }
                    < 1.5)
        }
    }

    @Test("Deflicker leaves a cut, to a far lighter shot or to another picture", arguments: devices)
    func deflickerAtCuts(device: TestDevice) throws {
        let ramps = try (0..<6).map { frame in
            try Frame.picture(Size(16, 16)) { _, y in
                RGBA(SIMD3(repeating: frame < 3 ? 0.4 : 0.3 + Double(y) / 32), 1)
            }
        }
        for shots in [try flat([0.2, 0.2, 0.2, 0.8, 0.8, 0.8]), ramps] {
            for frame in [2, 3] {
                let result = try scene([Effect("deflicker")], of: shots).render(
                    on: device, frame: frame)
                #expect(result.error { x, y in shots[frame][x, y] } < 1.5)
            }
        }
    }

    @Test("What is clear leaves no dark trail", arguments: devices)
    func darkTrails(device: TestDevice) throws {
        var film = Timeline(
            clips: [Color.transparent, .white].map { Clip(color: $0, duration: 1) })
        film.output.background = .transparent
        var scene = scene([])
        scene.timeline.clips = [Clip(timeline: film)]
        scene.timeline.output.fps = 2
        scene.timeline.clips[0].effects = [try Effect(parsing: "trails:mode=darken")]
        #expect(try scene.render(on: device, frame: 2).error { _, _ in RGBA(repeating: 1) } < 1.5)
    }

    @Test("Auto-levels stretches to black and white, and leaves a flat tone", arguments: devices)
    func autoLevels(device: TestDevice) throws {
        let ramp = try Frame.picture(Size(128, 8)) { x, _ in RGBA(repeating: Double(64 + x) / 255) }
        let result = try scene([Effect("auto-levels")], of: [ramp, ramp]).render(
            on: device, frame: 1)
        #expect(result.error { x, _ in RGBA(SIMD3(repeating: Double(x) / 127), 1) } < 3)
        let grey = try scene([Effect("auto-levels")], of: flat([0.4])).render(on: device)
        #expect(grey.error { _, _ in [0.4, 0.4, 0.4, 1] } < 3)
    }

    @Test(
        "Denoise halves the noise of what stands, and leaves no ghost of what moves",
        arguments: devices)
    func denoise(device: TestDevice) throws {
        var random = SeededGenerator(seed: 1)
        let noisy = try (0..<5).map { frame in
            try Frame.picture(Size(32, 16)) { x, _ in
                RGBA(repeating: (x < 4 * frame ? 0.8 : 0.2) + random.double(-0.05...0.05))
            }
        }
        let result = try scene([Effect("denoise", ["strength": 0.03])], of: noisy).render(
            on: device, frame: 2)
        let gaps = result.format.size.places.map { x, y in result[x, y].y - (x < 8 ? 0.8 : 0.2) }
        // Even noise over a span of 0.1 has a deviation of 0.1 over the root of 12.
        let (before, after) = (0.1 / sqrt(12), sqrt(gaps.map { $0 * $0 }.reduce(0, +) / 512))
        #expect(after < before / 2)
    }

    @Test("An adjustment and the film's own effects read across a cut", arguments: [false, true])
    func acrossCuts(isAdjustment: Bool) throws {
        let delay = try Effect(
            glsl: "#pragma frames -3 0\nvec4 effect(vec2 uv) { return source(uv, -3); }",
            in: workspace)
        var scene = scene([])
        scene.timeline.clips.append(Clip(color: .white, duration: 1))
        if isAdjustment {
            var layer = Clip()
            (layer.adjustment, layer.effects, layer.opacity) = (true, [delay], 0.5)
            scene.timeline.layers = [layer]
        } else {
            scene.timeline.output.effects = [delay]
        }
        let share = isAdjustment ? 0.5 : 1
        let result = try scene.render(on: .quickest, frame: 13)
        #expect(result.error { x, y in frames[10][x, y] * share + 1 - share } < 1.5)
    }

    @Test("A sampler plays a video in step, a hidden layer, or the clip itself", arguments: devices)
    func sideInputs(device: TestDevice) throws {
        var effect = try Effect(
            glsl: """
                uniform sampler2D video, layer, own;
                vec4 effect(vec2 uv) {
                    return vec4(texture(video, uv).r, texture(layer, uv).g, texture(own, 1.0 - uv).b, 1);
                }
                """, in: workspace)
        var scene = scene([])
        var hidden = scene.timeline.clips[0]
        (hidden.id, hidden.opacity, hidden.at, hidden.effects) = ("a", 0, 0.1, [Effect("invert")])
        let video = ParameterValue(source: try #require(hidden.source), in: 0.2)
        effect.params = ["video": Animated(video), "layer": "@a", "own": "@clip"]
        (scene.timeline.clips[0].effects, scene.timeline.layers) = ([effect], [hidden])
        let error = try scene.render(on: device, frame: 4).error { x, y in
            RGBA(frames[10][x, y].x, 1 - frames[1][x, y].y, frames[4][23 - x, 15 - y].z, 1)
        }
        #expect(error < 1)

        scene.timeline.layers[0].effects = [effect]
        let cycle = try failure { try scene.composition() }
        #expect(
            cycle.place == "layers[0].effects[0].params.layer" && cycle.message.contains("cycle"))
    }
}

import HalationTestbed

/// One look in SDR and HDR.
struct HDRTests {
    private static let deep = PixelFormat(.rgb, depth: 16)
    static let effects = EffectLibrary(folders: []).names.filter { name in
        (try? EffectLibrary(folders: []).definition(named: name).file.kind) != .transition
    }
    static let transitions = EffectLibrary(folders: []).names.filter { !effects.contains($0) }

    /// A PQ picture of the light, in BT.2020, that `light` gives for each column and row.
    private func pq(_ size: Size = Size(24, 16), light: (Int, Int) -> SIMD3<Double>) throws -> Frame
    {
        let signals = size.places.map { light($0, $1).inPQ }
        return try Frame.make(FrameFormat(size: size, pixels: Self.deep, transfer: .pq)) {
            Int((signals[$2 * size.width + $1][$0] * 65_535).rounded())
        }
    }

    /// The light at one pixel of a scene in PQ.
    private func light(
        of scene: Scene, on device: TestDevice = .quickest, frame: Int = 0, at x: Int = 12
    ) throws -> SIMD3<Double> {
        var scene = scene
        scene.timeline.output.color = .pq
        return try scene.render(on: device, frame: frame, as: Self.deep)[x, 8].rgb.lightOfPQ
    }

    /// An effect with each of its numbers a little way from its default.
    private func stirred(_ name: String) throws -> Effect {
        var effect = Effect(name)
        for parameter in try EffectLibrary(folders: []).definition(named: name).file.parameters {
            guard let range = parameter.range, parameter.type == "float" else { continue }
            let value = (parameter.initial.x * 1.2 + 0.05).clamped(to: range)
            effect.params[parameter.name] = Animated(ParameterValue(value))
        }
        return effect
    }

    private func identityTable(in workspace: Workspace) throws -> Effect {
        let rows = (0..<8).map { "\($0 & 1) \($0 >> 1 & 1) \($0 >> 2)\n" }.joined()
        return Effect(try workspace.write("same.cube", "LUT_3D_SIZE 2\n" + rows).path)
    }

    @Test("An SDR clip with any effect has the same light in PQ, at 203 nits", arguments: effects)
    func sameLook(name: String) throws {
        var scene = Scene(
            try Frame.noise(), effects: [Effect("contrast", ["amount": 1.3]), try stirred(name)])
        scene.timeline.output.background = .transparent
        let pixels = PixelFormat(.rgb, depth: 16, hasAlpha: true)
        let plain = try scene.render(on: .quickest, as: pixels)
        scene.timeline.output.color = .pq
        let wide = try scene.render(on: .quickest, as: pixels)
        let gaps = plain.format.size.places.map { x, y in
            (wide[x, y].rgb.lightOfPQ.inBT709 - plain[x, y].rgb.each { pow($0, 2.4) }).extent
        }
        #expect(gaps.allSatisfy { $0 < 0.003 })
    }

    @Test(
        "A still of an HDR film is its export, tone-mapped", arguments: effects + transitions,
        [Transfer.pq, .hlg])
    func stillIsExport(name: String, transfer: Transfer) throws {
        var random = SeededGenerator(seed: 3)
        let source = try pq { _, _ in SIMD3((0..<3).map { _ in pow(random.double(0...1.7), 3) }) }
        var scene = Scene(source)
        var frame = 0
        if Self.transitions.contains(name) {
            var next = scene.clip(try Frame.noise())
            (next.transition, frame) = (Transition(name), 280)
            scene.timeline.clips.append(next)
        } else {
            scene.timeline.clips[0].effects = [try stirred(name)]
        }
        scene.timeline.output.color = transfer
        let export = try scene.render(on: .quickest, frame: frame, as: PixelFormat(.yuv, depth: 10))
        let still = try scene.render(on: .quickest, frame: frame, transfer: .sdr)
        #expect(try still.difference(from: Scene(export).render(on: .quickest)) <= 2)
    }

    @Test(
        "Every effect keeps one highlight brighter than another",
        arguments: effects.filter { !["invert", "show-invalid", "test-chart"].contains($0) }
            + ["CIPhotoEffectProcess", "CIColorMonochrome", "CIPhotoEffectNoir"])
    func keepsHighlights(name: String) throws {
        let lights = try [2.0, 4].map { level in
            try light(of: Scene(pq { _, _ in SIMD3(repeating: level) }, effects: [Effect(name)])).y
        }
        #expect(lights[0] > 1 && lights[1] > 1.4 * lights[0], "\(lights)")
    }

    @Test(
        "What should change nothing keeps highlights and wide colours", arguments: TestDevice.all,
        [SIMD3<Double>(4, 3, 2.5), [0.02, 0.8, 0.03], [3, 0.05, 0.02]])
    func neutralEffects(device: TestDevice, color: SIMD3<Double>) throws {
        let workspace = try Workspace()
        let neutral =
            "brightness contrast exposure highlights-shadows hue levels lift-gamma-gain saturation temperature blur invert invert"
        let chain = try neutral.words.map { Effect($0) } + [identityTable(in: workspace)]
        let found = try light(of: Scene(pq { _, _ in color }, effects: chain), on: device)
        #expect((found - color).extent < 0.004 * color.max(), "\(found)")
    }

    @Test(
        "A LUT gives a highlight the look of its hue, at its own brightness",
        arguments: TestDevice.all)
    func tableOnHighlight(device: TestDevice) throws {
        let workspace = try Workspace()
        let rows = (0..<8).map { "\($0 & 1) \($0 & 1) \($0 & 1)\n" }.joined()
        let red = Effect(try workspace.write("red.cube", "LUT_3D_SIZE 2\n" + rows).path)
        let color = SIMD3<Double>(3, 2, 1)
        let found = try light(of: Scene(pq { _, _ in color }, effects: [red]), on: device)
        #expect((found - color.inBT709.x).extent < 0.02, "\(found)")
    }

    @Test(
        "Each blend leaves a highlight alone under its neutral colour, and none makes two dark",
        arguments: TestDevice.all,
        [(Blend.multiply, 1.0), (.screen, 0), (.overlay, 0.5), (.add, 0)])
    func blends(device: TestDevice, mode: (blend: Blend, neutral: Double)) throws {
        let color = SIMD3<Double>(4, 3, 0.05)
        let source = try pq { _, _ in color }
        var scene = Scene(source)
        var layer = Clip(color: Color(red: mode.neutral, green: mode.neutral, blue: mode.neutral))
        layer.blend = mode.blend
        scene.timeline.layers = [layer]
        #expect(try (light(of: scene, on: device) - color).extent < 0.02)
        layer = scene.clip(source)
        layer.blend = mode.blend
        scene.timeline.layers = [layer]
        #expect(try light(of: scene, on: device).x > 3.5)
    }

    @Test(
        "A transition between two equal highlights keeps them",
        arguments: transitions.filter { $0 != "dip" })
    func transitionsKeepHighlights(name: String) throws {
        let color = SIMD3<Double>(4, 0.6, 0.02)
        let source = try pq { _, _ in color }
        var scene = Scene(source)
        var next = scene.clip(source)
        next.transition = Transition(name)
        scene.timeline.clips.append(next)
        #expect(try (light(of: scene, frame: 280) - color).extent < 0.03)
    }

    @Test(
        "A shader sees the same numbers in every output", arguments: TestDevice.all,
        Transfer.allCases)
    func sameNumbers(device: TestDevice, transfer: Transfer) throws {
        let workspace = try Workspace()
        let judge = """
            uniform vec3 ink = vec3(0.0); // [color]
            vec4 color(vec4 p) {
                bool isSame = distance(p.rgb, vec3(0.8, 0.4, 0.2)) + distance(p.rgb, ink) < 0.001;
                return vec4(vec3(isSame && abs(toLinear(p.rgb).g - pow(0.4, 2.4)) < 0.001), 1.0);
            }
            """
        var effect = try Effect(glsl: judge, in: workspace)
        effect.params["ink"] = "#cc6633"
        var scene = Scene(
            try Frame.picture(Size(8, 8)) { _, _ in [0.8, 0.4, 0.2, 1] }, effects: [effect])
        scene.timeline.output.color = transfer
        let white = [Transfer.sdr: 940, .hlg: 721, .pq: 573][transfer]
        #expect(try scene.render(on: device, as: .p010)[component: 0, 2, 2] == white)
    }

    @Test(
        "An HDR clip under a small layer is unchanged beside it", arguments: TestDevice.all,
        [Transfer.pq, .hlg])
    func unchangedBesideLayer(device: TestDevice, transfer: Transfer) throws {
        var random = SeededGenerator(seed: 5)
        let pixels = PixelFormat(.rgb, depth: 10)
        let source = try Frame.make(
            FrameFormat(size: Size(24, 16), pixels: pixels, transfer: transfer)
        ) {
            _, _, _ in random.int(100...760)
        }
        var scene = Scene(source)
        var layer = Clip(color: .white)
        (layer.scale, layer.position) = (0.1, Animated([0.95, 0.5]))
        (scene.timeline.layers, scene.timeline.output.color) = ([layer], transfer)
        let result = try scene.render(on: device, as: pixels)
        #expect(
            Size(20, 16).places.allSatisfy {
                (result[$0, $1] - source[$0, $1]).rgb.extent < 1.5 / 1_023
            })
    }

    @Test("Deep sources and fades are dithered to their exact mean", arguments: TestDevice.all)
    func dither(device: TestDevice) throws {
        func mean(of scene: Scene) throws -> Double {
            let frame = try scene.render(on: device, as: .yuv420)
            return Double(Size(16, 8).places.map { frame[component: 0, $0, $1] }.reduce(0, +)) / 128
        }
        let deep = try Frame.make(FrameFormat(size: Size(16, 8), pixels: .p010)) {
            component, _, _ in
            component == 0 ? 402 : 512
        }
        #expect(try abs(mean(of: Scene(deep)) - 100.5) < 0.1)
        var faded = Scene(try Frame.picture(Size(16, 8)) { _, _ in .one })
        faded.timeline.clips[0].opacity = 0.5
        #expect(try abs(mean(of: faded) - 125.5) < 0.1)
    }
}

import HalationTestbed

struct CompositingTests {
    private func scene(_ base: Frame, layer: Frame, configure: (inout Clip) -> Void) -> Scene {
        var scene = Scene(base)
        var clip = scene.clip(layer)
        configure(&clip)
        scene.timeline.layers = [clip]
        return scene
    }

    /// B(Cb, Cs) of W3C Compositing and Blending.
    private func blended(_ mode: Blend, _ under: Double, _ over: Double) -> Double {
        switch mode {
        case .multiply: under * over
        case .screen: under + over - under * over
        case .overlay:
            under <= 0.5
                ? blended(.multiply, over, 2 * under) : blended(.screen, over, 2 * under - 1)
        case .add: min(under + over, 1)
        default: over
        }
    }

    @Test(
        "Blend modes follow the W3C formulas, with alpha and opacity", arguments: TestDevice.all,
        Blend.allCases)
    func blendModes(device: TestDevice, mode: Blend) throws {
        var random = SeededGenerator(seed: 2)
        let base = try Frame.noise()
        let top = try Frame.picture(base.format.size, hasAlpha: true) { _, _ in
            RGBA((0..<4).map { _ in random.double(0...1) })
        }
        let result = try scene(base, layer: top) { ($0.blend, $0.opacity) = (mode, 0.8) }.render(
            on: device)
        let error = result.error { x, y in
            let (under, over) = (base[x, y], top[x, y])
            return RGBA(
                (0..<3).map {
                    under[$0] + (blended(mode, under[$0], over[$0]) - under[$0]) * over.w * 0.8
                } + [1])
        }
        #expect(error <= 1)
    }

    @Test("A layer's anchor goes to its position", arguments: TestDevice.all)
    func placement(device: TestDevice) throws {
        let (base, top) = (try Frame.noise(Size(1_200, 20)), try Frame.noise(Size(300, 5), seed: 2))
        let result = try scene(base, layer: top) {
            ($0.scale, $0.position, $0.anchor) = (0.25, Animated([0.75, 0.5]), [1, 0])
        }.render(on: device)
        #expect(
            result.error {
                (600..<900).contains($0) && (10..<15).contains($1)
                    ? top[$0 - 600, $1 - 10] : base[$0, $1]
            } == 0)
    }

    @Test("Rotation is clockwise", arguments: TestDevice.all)
    func rotation(device: TestDevice) throws {
        let (base, top) = (try Frame.noise(Size(16, 16)), try Frame.noise(Size(16, 16), seed: 2))
        #expect(
            try scene(base, layer: top) { $0.rotation = 90 }.render(on: device).error {
                top[$1, 15 - $0]
            } <= 1)
    }

    @Test("A white shape on clear black leaves no dark fringe", arguments: TestDevice.all)
    func noFringes(device: TestDevice) throws {
        let white = try Frame.picture(Size(64, 64)) { _, _ in .one }
        let disc = try Frame.picture(Size(64, 64), hasAlpha: true) {
            hypot(Double($0 - 32), Double($1 - 32)) < 20 ? .one : .zero
        }
        for effects in [[], [Effect("blur", ["radius": 2])], [Effect("blur", ["radius": 9])]] {
            for degrees in [0.0, 20] {
                let result = try scene(white, layer: disc) {
                    ($0.scale, $0.rotation, $0.effects) = (0.37, Animated(degrees), effects)
                }.render(on: device)
                #expect(result.error { _, _ in .one } <= 1)
            }
        }
    }

    @Test(
        "On a transparent background, colours stay straight and alphas combine",
        arguments: TestDevice.all)
    func transparentOutput(device: TestDevice) throws {
        let red = try Frame.picture(Size(8, 8), hasAlpha: true) { _, _ in RGBA(1, 0, 0, 0.4) }
        let blue = try Frame.picture(Size(8, 8)) { _, _ in RGBA(0, 0, 1, 1) }
        var scene = scene(red, layer: blue) { $0.opacity = 0.5 }
        scene.timeline.output.background = .transparent
        #expect(
            try scene.render(on: device).error { _, _ in RGBA(0.2 / 0.7, 0, 0.5 / 0.7, 0.7) } <= 1)
    }

    @Test("Sixty-four layers are drawn in order", arguments: TestDevice.all)
    func manyLayers(device: TestDevice) throws {
        var scene = Scene(try Frame.noise(Size(8, 4)))
        let tops = try (0..<64).map { try Frame.noise(Size(8, 4), seed: $0) }
        for top in tops {
            var layer = scene.clip(top)
            layer.opacity = 0.25
            scene.timeline.layers.append(layer)
        }
        #expect(
            try scene.render(on: device).error { x, y in
                tops.reduce(RGBA.one) { 0.75 * $0 + 0.25 * $1[x, y] }
            } <= 1)
    }

    @Test("Frame k of a dissolve of n has progress (k + ½) / n", arguments: TestDevice.all)
    func dissolve(device: TestDevice) throws {
        let (first, second) = (try Frame.noise(), try Frame.noise(seed: 2))
        var scene = Scene(first)
        scene.timeline.clips.append(scene.clip(second))
        scene.timeline.clips[1].transition = Transition("dissolve", duration: Rational(4, 30))
        for k in 0..<4 {
            let result = try scene.render(on: device, frame: 296 + k)
            #expect(
                result.error {
                    first[$0, $1] + (second[$0, $1] - first[$0, $1]) * (Double(k) + 0.5) / 4
                } <= 1)
        }
    }

    @Test("Output effects run on the finished frame, bars and all", arguments: TestDevice.all)
    func outputEffects(device: TestDevice) throws {
        let source = try Frame.noise(Size(24, 16))
        var scene = Scene(source)
        scene.timeline.output.size = Resolution(width: 24, height: 32)
        scene.timeline.output.effects = [Effect("invert")]
        #expect(
            try scene.render(on: device).error {
                (8..<24).contains($1) ? RGBA(1 - source[$0, $1 - 8].rgb, 1) : .one
            } <= 1)
    }
}

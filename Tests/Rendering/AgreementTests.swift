import HalationTestbed

/// Holds the CPU renderer to Vulkan's pictures, on each instruction set that the machine has.
struct AgreementTests {
    static let inputs: [PixelFormat] = [
        .yuv420, .nv12, .p010, .rgba, PixelFormat(.yuv, depth: 10, chromaShift: [1, 0]),
        PixelFormat(.yuv, depth: 12),
        PixelFormat(.yuv, chromaShift: [2, 0]),
        PixelFormat(.yuv, chromaShift: .one, hasAlpha: true), PixelFormat(.gray),
        PixelFormat(.rgb, depth: 16),
    ]

    static let outputs: [PixelFormat] = [
        .yuv420, .nv12, .p010, PixelFormat(.rgb),
        PixelFormat(.yuv, depth: 10, chromaShift: [1, 0]), PixelFormat(.yuv, depth: 10),
    ]

    /// Waves with a little noise, like footage. Steep effects would magnify any rounding of pure noise.
    private func footage(
        size: Size, pixels: PixelFormat, random: inout SeededGenerator
    ) throws -> Frame {
        var format = FrameFormat(
            size: size, pixels: pixels, transfer: random.pick([.sdr, .sdr, .sdr, .hlg, .pq]))
        format.siting =
            pixels.chromaShift == .zero ? .left : random.pick([.left, .center, .topLeft])
        if pixels.model == .yuv { format.color.matrix = random.pick(YUVMatrix.allCases) }
        return try Frame.make(format) { component, x, y in
            let reach = pixels.model == .yuv && (1...2).contains(component) ? 0.08 : 0.25
            let wave =
                sin(Double(x) * 0.31 + Double(component)) * cos(Double(y) * 0.23)
                + random.double(-0.1...0.1)
            return Int((0.5 + reach * wave) * pixels.maximum)
        }
    }

    private func randomClip(in scene: inout Scene, random: inout SeededGenerator) throws -> Clip {
        let size =
            random.int(0...2) == 0
            ? try #require(scene.timeline.output.size).size(shapedLike: Size(1, 1))
            : Size(random.int(1...90), random.int(1...60))
        let turn = Orientation(
            isTransposed: random.int(0...3) == 0, flipsAcross: random.int(0...3) == 0,
            flipsDown: random.int(0...3) == 0)
        var clip = scene.clip(
            try footage(size: size, pixels: random.pick(Self.inputs), random: &random),
            orientation: turn)
        clip.fit = random.pick(Fit.allCases)
        clip.effects = (0..<random.int(0...3)).map { _ in
            let (name, key, range) = random.pick([
                ("sepia", "intensity", 0...1.0), ("hue", "degrees", 0...360),
                ("contrast", "amount", 0.5...1.3), ("exposure", "stops", -1...0.5),
                ("saturation", "amount", 0...1.3), ("vignette", "amount", 0...1),
                ("blur", "radius", 0...4), ("blur", "radius", 4...40),
            ])
            return Effect(name, [key: Animated(ParameterValue([random.double(range)]))])
        }
        return clip
    }

    @Test("Random chains, sizes and pixel formats agree within 2 code values", arguments: 0..<48)
    func randomScenes(seed: Int) throws {
        var random = SeededGenerator(seed: seed)
        var scene = Scene(
            size: seed % 6 == 0
                ? Size(2 * random.int(257...300), 6)
                : Size(2 * random.int(1...40), 2 * random.int(1...30)))
        scene.timeline.clips = [try randomClip(in: &scene, random: &random)]
        if seed % 3 == 0 {
            var layer = try randomClip(in: &scene, random: &random)
            layer.scale = Animated(random.double(0.3...1.2))
            layer.position = Animated(SIMD2(random.double(0...1), random.double(0...1)))
            layer.rotation = Animated(random.pick([0, random.double(0...360)]))
            layer.blend = random.pick(Blend.allCases)
            scene.timeline.layers = [layer]
        }
        let pixels = random.pick(Self.outputs)
        let reference = try scene.render(on: .vulkan, as: pixels)
        for device in TestDevice.processors {
            #expect(
                try scene.render(on: device, as: pixels).difference(from: reference) <= 2,
                "on \(device.testDescription)")
        }
    }

    @Test(
        "Scaling by the ratios that have kernels of their own agrees, over several strips",
        arguments: [0.5, 2, 4], [PixelFormat.yuv420, .p010])
    func simpleRatios(ratio: Double, pixels: PixelFormat) throws {
        var random = SeededGenerator(seed: 1)
        var scene = Scene(size: Size(820, 4))
        let size = Size(Int(820 * ratio), Int(4 * ratio))
        scene.timeline.clips = [
            scene.clip(try footage(size: size, pixels: pixels, random: &random))
        ]
        let reference = try scene.render(on: .vulkan, as: .yuv420)
        for device in TestDevice.processors {
            #expect(
                try scene.render(on: device, as: .yuv420).difference(from: reference) <= 1,
                "on \(device.testDescription)")
        }
    }

    @Test(
        "Every built-in effect runs on the CPU, and agrees",
        arguments: EffectLibrary(folders: []).names)
    func builtIn(name: String) throws {
        var random = SeededGenerator(seed: 1)
        var scene = Scene(size: Size(96, 54))
        scene.timeline.clips = try (0..<2).map { _ in
            scene.clip(
                try Frame.picture(Size(96, 54)) { [phase = random.double(0...6)] x, y in
                    RGBA(
                        0.5 + 0.5 * sin(Double(x) * 0.11 + phase),
                        0.5 + 0.4 * cos(Double(y) * 0.17), Double(x + y) / 150, 1)
                })
        }
        if try EffectLibrary(folders: []).definition(named: name).file.kind == .transition {
            scene.timeline.clips[1].transition = Transition(name, duration: 1)
        } else {
            scene.timeline.clips[0].effects = [Effect(name)]
        }
        let reference = try scene.render(on: .vulkan, frame: 282, as: .yuv420)
        for device in TestDevice.processors {
            #expect(
                try scene.render(on: device, frame: 282, as: .yuv420).difference(from: reference)
                    <= 2, "on \(device.testDescription)")
        }
    }
}

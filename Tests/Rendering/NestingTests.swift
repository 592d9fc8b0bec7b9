import HalationTestbed

/// The pixels of nested films.
struct NestingTests {
    /// A film with bars, an inset at half opacity and a vignette on it all.
    private func inner(in scene: inout Scene, size: Size? = nil) throws -> Timeline {
        var inset = scene.clip(try Frame.noise(Size(12, 8), seed: 2))
        (inset.scale, inset.position, inset.opacity) = (0.25, Animated([0.75, 0.25]), 0.5)
        var output = Output(size: size.map(Resolution.init))
        (output.background, output.effects) = (
            Color(red: 0, green: 0, blue: 0.4), [Effect("vignette")]
        )
        return Timeline(
            output: output, clips: [scene.clip(try Frame.noise(Size(32, 32)))], layers: [inset])
    }

    @Test(
        "A nested film looks as it does alone, in one pass with its parent",
        arguments: TestDevice.all)
    func sameAsAlone(device: TestDevice) throws {
        var scene = Scene(size: Size(48, 32))
        var film = try inner(in: &scene)
        let outer = scene.timeline.output
        (film.output.size, film.output.fps) = (outer.size, outer.fps)
        scene.timeline = film
        scene.timeline.output.effects.append(Effect("sepia"))
        let alone = try scene.render(on: device)

        film.output.size = nil
        var clip = Clip(timeline: Timeline(clips: [Clip(timeline: film)]))
        clip.effects = [Effect("sepia")]
        scene.timeline = Timeline(output: outer, clips: [clip])
        #expect(try scene.plan().plan.passes.count == 1)
        #expect(try scene.render(on: device).difference(from: alone) <= 1)
    }

    @Test(
        "A nested film is placed and cropped as its own frames would be", arguments: TestDevice.all,
        0..<12)
    func placed(device: TestDevice, seed: Int) throws {
        var random = SeededGenerator(seed: seed)
        var scene = Scene(size: Size(96, 64))
        var film = try inner(in: &scene, size: Size(48, 32))
        let outer = scene.timeline.output
        film.output.fps = 30
        scene.timeline = film
        let flat = scene.clip(try scene.render(on: device, as: PixelFormat(.rgb, depth: 16)))

        let position = SIMD2(Double(random.int(0...12)) / 12, Double(random.int(0...8)) / 8)
        let crop: SIMD4<Double> = random.pick([.zero, [0.25, 0, 0, 0], [0, 0.25, 0, 0.25]])
        let (blend, turn) = (random.pick(Blend.allCases), random.pick([0.0, 0, 90]))
        let frames = try [Clip(timeline: film), flat].map { content in
            var layer = content
            (layer.scale, layer.position, layer.crop) = (0.5, Animated(position), crop)
            (layer.blend, layer.rotation) = (blend, Animated(turn))
            let ground = Clip(color: Color(red: 0.2, green: 0.6, blue: 0.4))
            scene.timeline = Timeline(output: outer, clips: [ground], layers: [layer])
            return try scene.render(on: device, as: PixelFormat(.rgb, depth: 16))
        }
        #expect(frames[0].error { frames[1][$0, $1] } < 1)
    }

    @Test("A nested film that is stretched or zoomed keeps its layout", arguments: TestDevice.all)
    func resampled(device: TestDevice) throws {
        var patch = Clip(color: .white)
        (patch.scale, patch.anchor, patch.position) = (0.5, .zero, Animated(.zero))
        let film = Timeline(
            output: Output(size: Resolution(width: 32, height: 32)),
            clips: [Clip(color: Color(red: 1, green: 0, blue: 0))], layers: [patch])
        var (stretched, zoomed) = (Clip(timeline: film), Clip(timeline: film))
        (stretched.fit, zoomed.fit) = (.stretch, .cover)
        zoomed.scale = Animated(keyframes: [Keyframe(at: 0, value: 1), Keyframe(at: 1, value: 900)])
        for clip in [stretched, zoomed] {
            var scene = Scene(size: Size(96, 32))
            scene.timeline.clips = [clip]
            let result = try scene.render(on: device)
            #expect([result[44, 12], result[52, 12], result[44, 20]].map(\.y) == [1, 0, 0])
        }
    }

    @Test(
        "A nested film with a clear background lets its parent through", arguments: TestDevice.all)
    func transparent(device: TestDevice) throws {
        var patch = Clip(color: .white)
        (patch.scale, patch.opacity) = (0.5, 0.6)
        var film = Timeline(clips: [patch])
        film.output.background = .transparent
        var scene = Scene(try Frame.picture(Size(16, 16)) { _, _ in [0, 0, 1, 1] })
        scene.timeline.layers = [Clip(timeline: film)]
        let error = try scene.render(on: device).error { x, y in
            (4..<12).contains(x) && (4..<12).contains(y) ? [0.6, 0.6, 1, 1] : [0, 0, 1, 1]
        }
        #expect(error <= 1)
    }

    @Test("A nested film with no size covers a frame of another shape")
    func covers() throws {
        var scene = Scene(size: Size(18, 32))
        var clip = Clip(
            timeline: Timeline(clips: [scene.clip(try Frame.picture(Size(32, 18)) { _, _ in .one })]
            ))
        clip.fit = .cover
        scene.timeline.clips = [clip]
        #expect(try scene.render(on: .quickest).error { _, _ in .one } == 0)
    }

    @Test("Lengths in a nested film shrink with it")
    func pixelScale() throws {
        let workspace = try Workspace()
        var canvas = Clip(color: .black)
        canvas.effects = [
            try Effect(
                glsl: "vec4 color(vec4 p) { return vec4(vec3(pixelScale), 1.0); }", in: workspace)
        ]
        for (size, expected) in [(nil, 0.5), (Resolution(width: 160, height: 80), 0.125)] {
            var clip = Clip(timeline: Timeline(output: Output(size: size), clips: [canvas]))
            clip.scale = 0.5
            var scene = Scene(size: Size(40, 20))
            scene.timeline.clips = [clip]
            #expect(try abs(scene.render(on: .quickest)[20, 10].x - expected) < 0.005)
        }
    }

    @Test("A frame that needs no work is not touched through any nesting")
    func untouched() throws {
        var scene = Scene(
            try Frame.make(FrameFormat(size: Size(16, 8), pixels: .yuv420)) { _, _, _ in 99 })
        for _ in 0..<16 {
            scene.timeline.clips = [Clip(timeline: Timeline(clips: scene.timeline.clips))]
        }
        #expect(try scene.plan(as: .yuv420).plan.passes.isEmpty)
        scene.timeline.clips = [Clip(timeline: Timeline(clips: scene.timeline.clips))]
        #expect(try failure { try scene.composition() }.code == .limitExceeded)
    }
}

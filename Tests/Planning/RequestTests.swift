import HalationTestbed

/// Which source frames a frame asks for.
struct RequestTests {
    let opaque: Frame
    let clear: Frame

    init() throws {
        opaque = try Frame.noise(Size(24, 16))
        clear = try Frame.picture(Size(24, 16), hasAlpha: true) { x, _ in [1, 0, 0, Double(x) / 24]
        }
    }

    /// The number of each source that is asked for, from 0 for the first that the scene was given.
    private func asked(_ scene: Scene, frame: Int = 0) throws -> [Int] {
        try scene.composition().layout(ofFrame: frame).requests.compactMap { request in
            guard case .media(let file, _, _) = request.subject.source.content else { return nil }
            return Int(file.url.lastPathComponent.dropFirst("source".count).prefix(1))
        }.sorted()
    }

    private func layered(_ frame: Frame, change: (inout Clip) -> Void = { _ in }) -> Scene {
        var scene = Scene(opaque)
        var layer = scene.clip(frame)
        change(&layer)
        scene.timeline.layers = [layer]
        return scene
    }

    @Test("What lies under an opaque layer is not asked for, graded or not")
    func hidden() throws {
        #expect(try asked(layered(opaque)) == [1])
        #expect(
            try asked(layered(opaque) { $0.effects = [Effect("sepia"), Effect("blur")] }) == [1])
        #expect(try asked(layered(opaque) { $0.scale = 1.5 }) == [1])
        var scene = Scene(opaque)
        scene.timeline.layers = [Clip(color: .white)]
        #expect(try asked(scene) == [])
    }

    @Test("What may show through is")
    func shown() throws {
        let workspace = try Workspace()
        let own = try Effect(glsl: "vec4 color(vec4 p) { return p * 0.5; }", in: workspace)
        let changes: [(inout Clip) -> Void] = [
            { $0.opacity = 0.99 }, { $0.scale = 0.8 }, { $0.rotation = 5 }, { $0.blend = .screen },
            { $0.position = Animated([0.6, 0.5]) }, { $0.crop = [0.3, 0, 0, 0] },
            { $0.effects = [Effect("chroma-key")] }, { $0.effects = [own] }, { $0.fadeIn = 1 },
        ]
        for change in changes {
            #expect(try asked(layered(opaque, change: change), frame: 5) == [0, 1])
        }
        #expect(try asked(layered(clear)) == [0, 1])
    }

    @Test("A layer that cannot be seen is not asked for")
    func unseen() throws {
        #expect(try asked(layered(opaque) { $0.opacity = 0 }) == [0])
        #expect(try asked(layered(opaque) { $0.scale = 0 }) == [0])
    }

    @Test("A frame that is shown twice is asked for once, also through a nested film")
    func shared() throws {
        var scene = Scene(opaque)
        var inset = scene.timeline.clips[0]
        var nested = Clip(timeline: Timeline(clips: [inset]))
        (inset.scale, nested.scale) = (0.5, 0.25)
        scene.timeline.layers = [inset, nested]
        #expect(try asked(scene, frame: 7) == [0])
        scene.timeline.layers[0].in = 1
        #expect(try asked(scene, frame: 7) == [0, 0])
    }

    /// All but the transitions. One that cannot be read stays in, and so fails its test.
    static let builtInEffects: [String] = {
        let library = EffectLibrary(folders: [])
        return (library.names + BuiltInShaders.aliases).filter { name in
            guard let definition = try? library.definition(named: name) else { return true }
            return definition.file.kind != .transition
        }
    }()

    @Test(
        "Each built-in effect that is trusted to hide leaves alpha at 1", arguments: builtInEffects)
    func trustedEffects(name: String) throws {
        let definition = try EffectLibrary(folders: []).definition(named: name)
        let lowest = try [\ClosedRange<Double>.lowerBound, \.upperBound].map { end in
            var effect = Effect(name)
            for parameter in definition.file.parameters {
                effect.params[parameter.name] =
                    parameter.range.map { Animated(ParameterValue($0[keyPath: end])) }
                    ?? parameter.menu.last.map { Animated(ParameterValue($0)) }
            }
            var scene = Scene(opaque, effects: [effect])
            scene.timeline.output.background = .transparent
            let result = try scene.render(on: .quickest)
            return opaque.format.size.places.map { result[$0, $1].w }.min() ?? 0
        }
        #expect(definition.keepsOpaque == (lowest == [1, 1]))
    }

    @Test("Leaving out what is hidden changes no pixel", arguments: 0..<40)
    func cullingIsUnseen(seed: Int) throws {
        var random = SeededGenerator(seed: seed)
        var scene = Scene(opaque)
        for index in 0..<3 {
            let size = random.pick([Size(24, 16), Size(24, 16), Size(12, 8), Size(16, 16)])
            var layer = scene.clip(
                random.int(0...4) == 0 ? clear : try Frame.noise(size, seed: seed + index))
            layer.fit = random.pick(Fit.allCases)
            layer.scale = Animated(random.pick([1, 1, 1.3, 0.9]))
            layer.opacity = Animated(random.pick([1, 1, 1, 0.5, 0]))
            layer.position = Animated([random.pick([0.5, 0.5, 0.55]), 0.5])
            layer.effects = random.pick([[], [Effect("sepia")], [Effect("blur", ["radius": 2])]])
            scene.timeline.layers.append(layer)
        }
        let culled = try scene.render(on: .quickest, as: PixelFormat(.rgb, depth: 16))
        // No layer is trusted that is ever so slightly clear.
        for index in scene.timeline.layers.indices where scene.timeline.layers[index].opacity == 1 {
            scene.timeline.layers[index].opacity = 0.999_999
        }
        let whole = try scene.render(on: .quickest, as: PixelFormat(.rgb, depth: 16))
        #expect(culled.error { whole[$0, $1] } < 0.5)
    }
}

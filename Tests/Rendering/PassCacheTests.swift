import HalationTestbed

struct PassCacheTests {
    /// A large, blurred photograph over a clip whose own blur changes until 0.2 s. The photograph's
    /// blur starts to change at 0.3 s.
    private func scene() throws -> Scene {
        func blur(from start: Time, to end: Time) -> Effect {
            Effect(
                "blur",
                [
                    "radius": Animated(keyframes: [
                        Keyframe(at: start, value: 1), Keyframe(at: end, value: 3),
                    ])
                ])
        }
        var scene = Scene(try Frame.noise(Size(32, 32)), effects: [blur(from: 0, to: 0.2)])
        var photograph = scene.clip(try Frame.noise(Size(160, 160), seed: 2))
        (photograph.scale, photograph.effects) = (0.5, [blur(from: 0.3, to: 0.5)])
        scene.timeline.layers = [photograph]
        return scene
    }

    @Test("From its third frame on, a layer that does not change takes no pass")
    func steadyLayerIsKept() throws {
        var steady = PassCache<Int>()
        let scene = try scene()
        let drawn = try (0..<5).map { frame in
            let (plan, sources) = try scene.plan(frame: frame)
            return steady.work(for: plan, from: sources).enumerated().count { index, work in
                guard case .draw(let key) = work else { return false }
                if let key { steady.keep(index, as: key) }
                return true
            }
        }
        // What is left is the main clip's changing blur: down, and then across in the last pass.
        #expect(drawn[2...] == [2, 2, 2])
        #expect(try drawn[0] == scene.plan().plan.passes.count)
    }

    @Test("Frames in a row are those that each gives alone", arguments: TestDevice.all)
    func sameAsAlone(device: TestDevice) throws {
        let film = try scene()
        let frames = try (0..<18).map { try film.render(on: device, frame: $0) }
        for (index, frame) in frames.enumerated() {
            #expect(try scene().render(on: device, frame: index).difference(from: frame) == 0)
        }
    }
}

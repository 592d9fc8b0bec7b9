import HalationTestbed

struct TransitionTests {
    private static let size = Size(40, 30)
    private let first: Frame
    private let second: Frame

    /// Each direction, as a step in pixels from the top left.
    private static let headings: [(String, SIMD2<Double>)] = [
        ("left", [-1, 0]), ("right", [1, 0]), ("up", [0, -1]), ("down", [0, 1]),
    ]

    init() throws {
        first = try Frame.waves(Self.size)
        second = try Frame.waves(Self.size, phase: 2)
    }

    /// Frame `index` of a transition of `count`. With five, progress is 0.1, 0.3 and so on.
    private func render(
        _ text: String, frame index: Int, of count: Int = 5, on device: TestDevice
    ) throws -> Frame {
        try scene(text, of: count).render(on: device, frame: index)
    }

    private func scene(_ text: String, of count: Int = 5) throws -> Scene {
        var scene = Scene(size: Self.size)
        var clips = [scene.clip(first), scene.clip(second)]
        clips[0].duration = Rational(count, 30)
        clips[1].transition = try Transition(parsing: text)
        clips[1].transition?.duration = Rational(count, 30)
        scene.timeline.clips = clips
        return scene
    }

    private func mix(_ from: RGBA, _ to: RGBA, _ share: Double) -> RGBA {
        from + (to - from) * share.clamped(to: 0...1)
    }

    /// How far a point is from the frame's edge at which something that moves by `heading` enters.
    private func depth(of point: SIMD2<Double>, along heading: SIMD2<Double>) -> Double {
        ((point - Self.size.vector / 2) * heading).sum() + length(along: heading) / 2
    }

    private func length(along heading: SIMD2<Double>) -> Double {
        abs((heading * Self.size.vector).sum())
    }

    @Test(
        "A transition starts on one clip and ends on the other", arguments: TestDevice.all,
        ["dissolve", "dip", "wipe", "slide", "push", "iris", "zoom", "defocus"])
    func ends(device: TestDevice, name: String) throws {
        #expect(try render(name, frame: 0, of: 300, on: device).error { first[$0, $1] } <= 2)
        #expect(try render(name, frame: 299, of: 300, on: device).error { second[$0, $1] } <= 2)
    }

    @Test("A dissolve's frame k of n has progress (k + ½) / n", arguments: TestDevice.all)
    func dissolve(device: TestDevice) throws {
        let result = try render("dissolve", frame: 1, on: device)
        #expect(result.error { mix(first[$0, $1], second[$0, $1], 0.3) } <= 2)
    }

    @Test("A dip passes through its colour", arguments: TestDevice.all)
    func dip(device: TestDevice) throws {
        for (index, clip, share) in [(1, first, 0.4), (2, first, 0), (4, second, 0.8)] {
            let result = try render("dip:color=#ff3300", frame: index, on: device)
            #expect(result.error { mix([1, 0.2, 0, 1], clip[$0, $1], share) } <= 2)
        }
    }

    @Test("A dip to white in HDR reaches 203 nits, by ITU-R BT.2408", arguments: TestDevice.all)
    func dipInHDR(device: TestDevice) throws {
        for (transfer, code) in [(Transfer.hlg, 721), (.pq, 573)] {
            var scene = try scene("dip:color=#ffffff")
            scene.timeline.output.color = transfer
            let result = try scene.render(on: device, frame: 2, as: .p010)
            #expect((0..<3).map { result[component: $0, 4, 4] } == [code, 512, 512])
        }
    }

    @Test("A wipe's edge crosses at a steady pace", arguments: TestDevice.all, headings)
    func wipe(device: TestDevice, way: (name: String, heading: SIMD2<Double>)) throws {
        let front = 0.3 * (length(along: way.heading) + 6)
        let result = try render("wipe:direction=\(way.name),softness=6", frame: 1, on: device)
        let error = result.error { x, y in
            mix(
                first[x, y], second[x, y],
                (front - depth(of: pixelCenter(x, y), along: way.heading)) / 6)
        }
        #expect(error <= 2)
    }

    @Test("A slide moves the next clip, and a push both", arguments: TestDevice.all, headings)
    func slideAndPush(device: TestDevice, way: (name: String, heading: SIMD2<Double>)) throws {
        let whole = length(along: way.heading)
        let moved = smoothstep(0, 1, 0.3) * whole
        for (name, pushed) in [("slide", 0), ("push", moved)] {
            let error = try render("\(name):direction=\(way.name)", frame: 1, on: device).error {
                let point = pixelCenter($0, $1)
                return mix(
                    first.bilinear(at: point - pushed * way.heading),
                    second.bilinear(at: point + (whole - moved) * way.heading),
                    moved - depth(of: point, along: way.heading) + 0.5)
            }
            #expect(error <= 2, "\(name)")
        }
    }

    @Test("An iris is round, and grows to the farthest corner", arguments: TestDevice.all)
    func iris(device: TestDevice) throws {
        // From (8, 6) that corner is 40 pixels away.
        let error = try render("iris:center=0.2/0.2,softness=4", frame: 2, on: device).error {
            x, y in
            let offset = pixelCenter(x, y) - [8, 6]
            return mix(first[x, y], second[x, y], (22 - hypot(offset.x, offset.y)) / 4)
        }
        #expect(error <= 2)
    }

    @Test("Half way, a zoom shows both clips at its scale", arguments: TestDevice.all)
    func zoom(device: TestDevice) throws {
        let error = try render("zoom:scale=3,center=0.2/0.2", frame: 2, on: device).error { x, y in
            let point = [8, 6] + (pixelCenter(x, y) - [8, 6]) / 3
            return mix(first.bilinear(at: point), second.bilinear(at: point), 0.5)
        }
        #expect(error <= 2)
    }

    @Test("Half way, a defocus is a Gaussian of both clips", arguments: TestDevice.all)
    func defocus(device: TestDevice) throws {
        func blurred(_ line: (Int) -> RGBA) -> RGBA {
            let weights = (-20...20).map { exp(-Double($0 * $0) / 50) }
            return zip(-20...20, weights).reduce(.zero) { $0 + line($1.0) * $1.1 }
                / weights.reduce(0, +)
        }
        let mean = Self.size.places.map { (first[$0, $1] + second[$0, $1]) / 2 }
        let across = Self.size.places.map { x, y in
            blurred { mean[y * 40 + (x + $0).clamped(to: 0...39)] }
        }
        let error = try render("defocus:radius=5", frame: 2, on: device).error { x, y in
            blurred { across[(y + $0).clamped(to: 0...29) * 40 + x] }
        }
        #expect(error <= 2)
    }
}

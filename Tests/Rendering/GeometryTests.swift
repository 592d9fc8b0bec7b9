import HalationTestbed

struct GeometryTests {
    private func scene(
        _ source: Frame, size: Size, configure: (inout Clip) -> Void = { _ in }
    )
        -> Scene
    {
        var scene = Scene(size: size)
        var clip = scene.clip(source)
        configure(&clip)
        scene.timeline.clips = [clip]
        return scene
    }

    @Test(
        "A display matrix takes each stored pixel to its shown place", arguments: TestDevice.all,
        0..<8)
    func orientations(device: TestDevice, index: Int) throws {
        let (first, second) = (index & 1 == 0 ? 1 : -1, index & 2 == 0 ? 1 : -1)
        let (a, b, c, d) = index < 4 ? (first, 0, 0, second) : (0, first, second, 0)
        let source = try Frame.noise(Size(36, 20))
        var scene = Scene()
        scene.timeline.clips = [
            scene.clip(source, orientation: Orientation(a: a, b: b, c: c, d: d))
        ]
        let result = try scene.render(on: device)
        let shown = result.format.size
        try #require(shown == (index < 4 ? Size(36, 20) : Size(20, 36)))
        for (p, q) in source.format.size.places {
            let (x, y) = (
                a * p + c * q + (a + c < 0 ? shown.width - 1 : 0),
                b * p + d * q + (b + d < 0 ? shown.height - 1 : 0)
            )
            try #require(result[x, y] == source[p, q])
        }
    }

    @Test(
        "Shrinking does not alias: stripes too fine to show become grey", arguments: TestDevice.all,
        [Size(70, 46), Size(46, 30), Size(10, 6)])
    func noAliasing(device: TestDevice, size: Size) throws {
        let stripes = try Frame.picture(Size(240, 160)) { x, y in
            RGBA(Double(x % 2), Double(y % 2), Double((x + y) % 2), 1)
        }
        let result = try scene(stripes, size: size) { $0.fit = .stretch }.render(on: device)
        // The outermost pixels lean on the extended edge, which is one stripe's colour.
        #expect(
            result.error { x, y in
                x < 2 || y < 2 || x >= size.width - 2 || y >= size.height - 2
                    ? result[x, y] : RGBA(0.5, 0.5, 0.5, 1)
            } <= 3)
    }

    @Test(
        "Scaling keeps a ramp in its place", arguments: TestDevice.all,
        [Size(16, 12), Size(50, 38), Size(128, 96), Size(600, 130)])
    func rampKeepsItsPlace(device: TestDevice, size: Size) throws {
        let ramp = try Frame.picture(Size(64, 48)) {
            RGBA((Double($0) + 0.5) / 64, (Double($1) + 0.5) / 48, 0.5, 1)
        }
        let result = try scene(ramp, size: size) { $0.fit = .stretch }.render(on: device)
        #expect(
            result.error {
                RGBA((Double($0) + 0.5) / size.vector.x, (Double($1) + 0.5) / size.vector.y, 0.5, 1)
            } <= 2.5)
    }

    @Test(
        "`contain` leaves bars that take no effect, and `cover` cuts off the sides",
        arguments: TestDevice.all)
    func fitting(device: TestDevice) throws {
        let source = try Frame.noise(Size(24, 16))
        var contained = scene(source, size: Size(24, 32)) { $0.effects = [Effect("invert")] }
        contained.timeline.output.background = Color(red: 0, green: 0, blue: 1)
        #expect(
            try contained.render(on: device).error {
                (8..<24).contains($1) ? RGBA(1 - source[$0, $1 - 8].rgb, 1) : RGBA(0, 0, 1, 1)
            } <= 1)
        let covered = scene(source, size: Size(12, 16)) { $0.fit = .cover }
        #expect(try covered.render(on: device).error { source[$0 + 6, $1] } == 0)
    }

    @Test("`crop` cuts shares off the source", arguments: TestDevice.all)
    func cropping(device: TestDevice) throws {
        let source = try Frame.noise(Size(24, 16))
        let cropped = scene(source, size: Size(12, 12)) { $0.crop = [0.375, 0.25, 0.125, 0] }
        #expect(try cropped.render(on: device).error { source[$0 + 9, $1 + 4] } == 0)
    }

    @Test("An odd last line is cropped, and not scaled away", arguments: TestDevice.all)
    func oddSize(device: TestDevice) throws {
        let source = try Frame.noise(Size(25, 17))
        var scene = Scene()
        scene.timeline.clips = [scene.clip(source)]
        let result = try scene.render(on: device)
        #expect(result.format.size == Size(24, 16))
        #expect(result.error { source[$0, $1] } == 0)
    }

    @Test("A slow zoom moves by sub-pixels, at a steady pace", arguments: TestDevice.all)
    func slowZoom(device: TestDevice) throws {
        let dot = try Frame.picture(Size(64, 16)) { x, _ in
            RGBA(SIMD3(repeating: exp(-pow(Double(x) + 0.5 - 52, 2) / 8)), 1)
        }
        let zoom = scene(dot, size: Size(64, 16)) {
            $0.scale = Animated(keyframes: [Keyframe(at: 0, value: 1), Keyframe(at: 1, value: 1.1)])
        }
        for frame in stride(from: 1, to: 30, by: 2) {
            let result = try zoom.render(on: device, frame: frame)
            let row = (0..<64).map { result[$0, 8].x }
            let centre =
                row.enumerated().reduce(0) { $0 + (Double($1.offset) + 0.5) * $1.element }
                / row.reduce(0, +)
            #expect(abs(centre - (32 + 20 * (1 + Double(frame) / 300))) < 0.03)
        }
    }
}

import HalationTestbed

struct BlurTests {
    /// Hard edges, fine lines and a bright border: all that a shortcut could get wrong.
    static func chart(_ size: Size, square: Int = 40) throws -> Frame {
        try Frame.picture(size) { x, y in
            let isBorder = x == 0 || y == size.height - 1
            return isBorder
                ? .one
                : RGBA(
                    Double((x / square + y / square) % 2), x % 7 == 0 ? 1 : 0,
                    0.5 + 0.5 * sin(Double(x * x + y * y) / 300), 1)
        }
    }

    /// A true Gaussian out to five sigma, with the edges extended.
    static func gaussian(of frame: Frame, sigma: Double) -> [RGBA] {
        let (size, reach) = (frame.format.size, Int(5 * sigma) + 1)
        let weights = (-reach...reach).map { exp(-Double($0 * $0) / (2 * sigma * sigma)) }
        let total = weights.reduce(0, +)
        /// For each place along a side, the weight of every other, with those outside folded in.
        func matrix(_ side: Int) -> [[Double]] {
            (0..<side).map { place in
                weights.enumerated().reduce(into: Array(repeating: 0, count: side)) {
                    $0[(place + $1.offset - reach).clamped(to: 0...side - 1)] += $1.element / total
                }
            }
        }
        func sum(_ weights: [Double], _ pixels: [RGBA], from start: Int, by step: Int) -> RGBA {
            var (result, index) = ((0.0, 0.0, 0.0), 0)
            while index < weights.count {
                if case let weight = weights[index], weight > 0,
                    case let pixel = pixels[start + index * step]
                {
                    result = (
                        result.0 + weight * pixel.x, result.1 + weight * pixel.y,
                        result.2 + weight * pixel.z
                    )
                }
                index += 1
            }
            return RGBA(result.0, result.1, result.2, 1)
        }
        let (across, down, pixels) = (
            matrix(size.width), matrix(size.height), size.places.map { frame[$0, $1] }
        )
        let rows = size.places.map { sum(across[$0], pixels, from: $1 * size.width, by: 1) }
        return size.places.map { sum(down[$1], rows, from: $0, by: size.width) }
    }

    @Test(
        "Blur is a Gaussian with sigma equal to its radius",
        arguments: [0.6, 2, 3.9, 4, 7.5, 8, 17, 24, 40])
    func isGaussian(radius: Double) throws {
        // Squares of about this size come out with the sharpest curves.
        let source = try Self.chart(Size(110, 70), square: Int(3 * radius))
        let expected = Self.gaussian(of: source, sigma: radius)
        let scene = Scene(
            source, effects: [Effect("blur", ["radius": Animated(ParameterValue([radius]))])])
        for device in TestDevice.all {
            let error = try scene.render(on: device).error { expected[$1 * 110 + $0] }
            #expect(error <= 2, "on \(device.testDescription)")
        }
    }

    @Test("The work of a blur does not grow with its radius")
    func costIsFlat() throws {
        let source = try Frame.make(FrameFormat(size: Size(640, 360), pixels: PixelFormat(.gray))) {
            _, _, _ in 0
        }
        let taps = try [8, 40, 200, 1_000].map { radius in
            let scene = Scene(
                source, effects: [Effect("blur", ["radius": Animated(ParameterValue([radius]))])])
            return try scene.plan().plan.passes.reduce(0) { total, pass in
                total + pass.streams.reduce(0) {
                    $0 + FilterTable($1.across).taps * FilterTable($1.down).taps
                } * pass.size.area
            }
        }
        #expect(taps.allSatisfy { $0 <= taps[0] * 11 / 10 })
    }

    @Test(
        "A radius is in the timeline's own pixels, whatever the size rendered",
        arguments: TestDevice.all)
    func radiusScales(device: TestDevice) throws {
        let source = try Self.chart(Size(110, 70))
        var doubled = Scene(source, effects: [Effect("blur", ["radius": 6])])
        doubled.timeline.output.referenceSize = Size(220, 140)
        let expected = try Scene(source, effects: [Effect("blur", ["radius": 3])]).render(
            on: device)
        #expect(try doubled.render(on: device).difference(from: expected) == 0)
    }
}

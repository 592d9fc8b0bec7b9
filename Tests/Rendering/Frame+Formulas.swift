import HalationTestbed

extension SIMD3<Double> {
    /// By the weights of ITU-R BT.709.
    var luma709: Double { (self * [0.2126, 0.7152, 0.0722]).sum() }

    func each(_ change: (Double) -> Double) -> Self { Self(change(x), change(y), change(z)) }
}

extension Frame {
    /// The picture through effects that are written as on the command line.
    func through(_ effects: String..., on device: TestDevice, frame: Int = 0) throws -> Frame {
        var scene = Scene(self, effects: try effects.map { try Effect(parsing: $0) })
        if format.pixels.hasAlpha { scene.timeline.output.background = .transparent }
        return try scene.render(on: device, frame: frame)
    }

    /// The colour at a point in pixels, between the four nearest centres, with edges extended.
    func bilinear(at point: SIMD2<Double>) -> RGBA {
        let last = format.size.vector - 1
        let point = (point - 0.5).clamped(lowerBound: .zero, upperBound: last)
        let (low, high) = (SIMD2<Int>(point, rounding: .down), SIMD2<Int>(point, rounding: .up))
        let share = point - SIMD2(low)
        let rows = [low.y, high.y].map {
            self[low.x, $0] * (1 - share.x) + self[high.x, $0] * share.x
        }
        return rows[0] * (1 - share.y) + rows[1] * share.y
    }

    /// An opaque picture that changes slowly, so that a sampler's precision does not matter.
    static func waves(_ size: Size, phase: Double = 0) throws -> Frame {
        try picture(size) { x, y in
            let point = pixelCenter(x, y) / size.vector * 7
            let angles = SIMD3(point.x + phase, point.y + 2 * phase, point.x - point.y)
            return RGBA(0.5 + 0.45 * angles.each(sin), 1)
        }
    }
}

func pixelCenter(_ x: Int, _ y: Int) -> SIMD2<Double> { SIMD2(Double(x), Double(y)) + 0.5 }

/// GLSL's `smoothstep`.
func smoothstep(_ low: Double, _ high: Double, _ value: Double) -> Double {
    let share = ((value - low) / (high - low)).clamped(to: 0...1)
    return share * share * (3 - 2 * share)
}

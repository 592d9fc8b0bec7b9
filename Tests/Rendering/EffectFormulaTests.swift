import HalationTestbed

private typealias RGB = SIMD3<Double>

private func times(_ rows: [RGB], _ color: RGB) -> RGB { RGB(rows.map { ($0 * color).sum() }) }

/// An effect, and what the specification that defines it gives for a colour at a place.
private struct Formula: Sendable, CustomTestStringConvertible {
    let testDescription: String
    let apply: @Sendable (RGB, SIMD2<Double>) -> RGB

    init(_ effect: String, _ apply: @escaping @Sendable (RGB, SIMD2<Double>) -> RGB) {
        testDescription = effect
        self.apply = apply
    }

    static let sepia: [RGB] = [
        [0.393, 0.769, 0.189], [0.349, 0.686, 0.168], [0.272, 0.534, 0.131],
    ]

    /// `feColorMatrix type="saturate"` of W3C Filter Effects.
    static func saturate(_ s: Double) -> [RGB] {
        let base: RGB = [0.213, 0.715, 0.072]
        let slopes: [RGB] = [
            [0.787, -0.715, -0.072], [-0.213, 0.285, -0.072], [-0.213, -0.715, 0.928],
        ]
        return slopes.map { base + $0 * s }
    }

    /// `feColorMatrix type="hueRotate"`.
    static func hueRotate(_ degrees: Double) -> [RGB] {
        let sines: [RGB] = [
            [-0.213, -0.715, 0.928], [0.143, 0.140, -0.283], [-0.787, 0.715, 0.072],
        ]
        return zip(saturate(cos(degrees * .pi / 180)), sines).map {
            $0 + $1 * sin(degrees * .pi / 180)
        }
    }

    static let all = [
        Formula("monochrome") { color, _ in RGB(repeating: color.luma709) },
        Formula("monochrome:intensity=0.5,tint=#ff8000") { color, _ in
            (color + color.luma709 * RGB(1, 128.0 / 255, 0)) / 2
        },
        Formula("sepia") { color, _ in times(sepia, color) },
        Formula("sepia:intensity=0.25") { color, _ in 0.75 * color + 0.25 * times(sepia, color) },
        Formula("saturation:amount=1.7") { color, _ in times(saturate(1.7), color) },
        Formula("saturation:amount=0") { color, _ in times(saturate(0), color) },
        Formula("contrast:amount=1.4") { color, _ in color * 1.4 - 0.2 },
        Formula("brightness:amount=0.6") { color, _ in color * 0.6 },
        Formula("hue:degrees=75") { color, _ in times(hueRotate(75), color) },
        Formula("invert") { color, _ in 1 - color },
        Formula("exposure:stops=-1.5") { color, _ in
            RGB((0..<3).map { pow(pow(color[$0], 2.4) * pow(2, -1.5), 1 / 2.4) })
        },
        Formula("vignette:amount=0.8") { color, uv in
            color * (1 - 1.6 * ((uv - 0.5) * (uv - 0.5)).sum())
        },
    ]
}

struct EffectFormulaTests {
    @Test("Each effect follows its formula", arguments: TestDevice.all, Formula.all)
    fileprivate func followsFormula(device: TestDevice, formula: Formula) throws {
        let source = try Frame.noise()
        let result = try Scene(source, effects: [Effect(parsing: formula.testDescription)]).render(
            on: device)
        let error = result.error { x, y in
            RGBA(formula.apply(source[x, y].rgb, pixelCenter(x, y) / source.format.size.vector), 1)
        }
        #expect(error <= 2)
    }

    @Test("Values are not clamped between effects", arguments: TestDevice.all)
    func unclampedBetweenEffects(device: TestDevice) throws {
        let source = try Frame.noise()
        let chain = [Effect("brightness", ["amount": 4]), Effect("brightness", ["amount": 0.25])]
        #expect(try Scene(source, effects: chain).render(on: device).error { source[$0, $1] } <= 1)
    }
}

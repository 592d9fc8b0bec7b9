/// An affine map of three components. A row holds three factors, then an offset.
package struct ColorMatrix: Hashable, Sendable {
    package var rows: [SIMD4<Double>]

    package init(rows: [SIMD4<Double>]) {
        self.rows = rows
    }

    private init(factors: [SIMD3<Double>]) {
        rows = factors.map { SIMD4($0, 0) }
    }

    /// The map that applies `right` and then `left`.
    package static func * (left: ColorMatrix, right: ColorMatrix) -> ColorMatrix {
        ColorMatrix(
            rows: left.rows.map { row in
                (0..<3).reduce(SIMD4(0, 0, 0, row.w)) { $0 + right.rows[$1] * row[$1] }
            })
    }

    package func apply(to color: SIMD3<Double>) -> SIMD3<Double> {
        SIMD3(rows.map { ($0 * SIMD4(color, 1)).sum() })
    }

    package var inverse: ColorMatrix {
        func cofactor(_ row: Int, _ column: Int) -> Double {
            let (first, second) = (rows[(row + 1) % 3], rows[(row + 2) % 3])
            let (left, right) = ((column + 1) % 3, (column + 2) % 3)
            return first[left] * second[right] - first[right] * second[left]
        }
        let determinant = (0..<3).reduce(0) { $0 + rows[0][$1] * cofactor(0, $1) }
        let offset = SIMD3(rows.map(\.w))
        return ColorMatrix(
            rows: (0..<3).map { row in
                let factors = SIMD3((0..<3).map { cofactor($0, row) }) / determinant
                return SIMD4(factors, -(factors * offset).sum())
            })
    }

    private static func scaling(
        _ factors: SIMD3<Double>, plus offset: SIMD3<Double> = .zero
    ) -> Self {
        ColorMatrix(rows: [
            [factors.x, 0, 0, offset.x], [0, factors.y, 0, offset.y], [0, 0, factors.z, offset.z],
        ])
    }
}

extension ColorMatrix {
    /// From non-linear RGB to the code values of a frame's first three components (ITU-T H.273).
    package static func encoding(_ format: FrameFormat) -> ColorMatrix {
        let step = Double(1 << (format.pixels.depth - 8))
        let isFull = format.color.range == .full
        let black = isFull ? 0 : 16 * step
        let lumaSpan = isFull ? format.pixels.maximum : 219 * step
        guard format.pixels.model == .yuv else {
            return scaling(SIMD3(repeating: lumaSpan), plus: SIMD3(repeating: black))
        }
        let differences = ColorMatrix(factors: format.color.matrix.rows)
        let chromaSpan = isFull ? lumaSpan : 224 * step
        return scaling([lumaSpan, chromaSpan, chromaSpan], plus: [black, 128 * step, 128 * step])
            * differences
    }

    /// From a frame's code values to non-linear RGB.
    package static func decoding(_ format: FrameFormat) -> ColorMatrix {
        var matrix = encoding(format).inverse
        if format.color.isCompanded {
            matrix = scaling(SIMD3(repeating: ColorSpace.compandedLimit)) * matrix
        }
        guard format.pixels.model == .gray else { return matrix }
        return ColorMatrix(rows: Array(repeating: matrix.rows[0], count: 3))
    }

    /// From the linear light that a space's curve gives to that in some primaries.
    package static func converting(_ source: ColorSpace, to target: Primaries) -> ColorMatrix? {
        guard source.matrix != .ictcp else {
            return converting(.bt2020, to: target) * cones.inverse
        }
        return source.primaries == target ? nil : converting(source.primaries, to: target)
    }

    /// Between linear light in two sets of primaries (SMPTE RP 177). White stays white.
    package static func converting(_ source: Primaries, to target: Primaries) -> ColorMatrix {
        guard source.white != target.white else { return toXYZ(target).inverse * toXYZ(source) }
        let gains =
            bradford.apply(to: tristimulus(target.white))
            / bradford.apply(to: tristimulus(source.white))
        return toXYZ(target).inverse * bradford.inverse * scaling(gains) * bradford * toXYZ(source)
    }

    static func toXYZ(_ primaries: Primaries) -> ColorMatrix {
        let columns = primaries.chromaticities.map { SIMD3($0, 1 - $0.sum()) }
        let unscaled = ColorMatrix(factors: (0..<3).map { row in SIMD3(columns.map { $0[row] }) })
        return unscaled * scaling(unscaled.inverse.apply(to: tristimulus(primaries.white)))
    }

    private static func tristimulus(_ point: SIMD2<Double>) -> SIMD3<Double> {
        SIMD3(point, 1 - point.sum()) / point.y
    }

    /// From XYZ to the responses in which one white is scaled to another (ICC.1, annex E).
    private static let bradford = ColorMatrix(factors: [
        [0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296],
    ])

    /// From BT.2020 to the L, M and S of ICtCp (ITU-R BT.2100, table 7).
    private static let cones =
        scaling(.one / 4_096)
        * ColorMatrix(factors: [[1_688, 2_146, 262], [683, 2_951, 462], [99, 309, 3_688]])
}

/// An affine map of three components. A row holds three factors, then an offset.
package struct ColorMatrix: Hashable, Sendable {
    package var rows: [SIMD4<Double>]

    package init(rows: [SIMD4<Double>]) {
        self.rows = rows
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

    private static func scaling(_ factors: SIMD3<Double>, plus offset: SIMD3<Double>) -> Self {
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
        let matrix = format.color.matrix
        let luma = SIMD4(matrix.red, 1 - matrix.red - matrix.blue, matrix.blue, 0)
        let differences = ColorMatrix(rows: [
            luma,
            ([0, 0, 1, 0] - luma) / (2 * (1 - matrix.blue)),
            ([1, 0, 0, 0] - luma) / (2 * (1 - matrix.red)),
        ])
        let chromaSpan = isFull ? lumaSpan : 224 * step
        return scaling([lumaSpan, chromaSpan, chromaSpan], plus: [black, 128 * step, 128 * step])
            * differences
    }

    /// From a frame's code values to non-linear RGB.
    package static func decoding(_ format: FrameFormat) -> ColorMatrix {
        let matrix = encoding(format).inverse
        guard format.pixels.model == .gray else { return matrix }
        return ColorMatrix(rows: Array(repeating: matrix.rows[0], count: 3))
    }

    /// Between linear light in two sets of primaries (SMPTE RP 177).
    package static func converting(_ source: Primaries, to target: Primaries) -> ColorMatrix {
        toXYZ(target).inverse * toXYZ(source)
    }

    private static func toXYZ(_ primaries: Primaries) -> ColorMatrix {
        func tristimulus(_ point: SIMD2<Double>) -> SIMD3<Double> {
            SIMD3(point.x, point.y, 1 - point.x - point.y) / point.y
        }
        let columns = primaries.chromaticities.map(tristimulus)
        let unscaled = ColorMatrix(
            rows: (0..<3).map { SIMD4(columns[0][$0], columns[1][$0], columns[2][$0], 0) })
        let white = tristimulus([0.3127, 0.3290])
        return unscaled * scaling(unscaled.inverse.apply(to: white), plus: .zero)
    }
}

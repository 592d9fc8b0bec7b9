import HalationCore

/// A smooth curve through some points, which never overshoots them.
package struct ToneCurve {
    private let points: [SIMD2<Double>]
    private let slopes: [Double]

    private static let pointLimit = 64
    /// Reading between these many is off by less than a step of ten bits.
    private static let length = 1_025

    package init(_ value: ParameterValue) throws(HalationError) {
        let numbers = value.numbers ?? []
        let points = stride(from: 1, to: numbers.count, by: 2).map {
            SIMD2(numbers[$0 - 1], numbers[$0])
        }
        let pairs = Array(zip(points, points.dropFirst()))
        let isInPairs =
            if case .rows(let rows) = value.form {
                rows.allSatisfy { $0.count == 2 }
            } else {
                numbers.count % 2 == 0
            }
        guard isInPairs, (2...Self.pointLimit).contains(points.count),
            numbers.allSatisfy((0...1).contains), pairs.allSatisfy({ $0.x < $1.x })
        else {
            throw HalationError(
                .invalidValue,
                "a curve is 2 to \(Self.pointLimit) points from left to right, with numbers from 0 "
                    + "to 1, as in [[0, 0], [0.25, 0.2], [1, 1]] or 0/0/0.25/0.2/1/1")
        }
        // The harmonic mean of two chords' slopes keeps a cubic monotone (Butland, 1980).
        let chords = pairs.map { ($1.y - $0.y) / ($1.x - $0.x) }
        let inner = zip(chords, chords.dropFirst()).map {
            $0 * $1 > 0 ? 2 * $0 * $1 / ($0 + $1) : 0
        }
        self.points = points
        slopes = chords.prefix(1) + inner + chords.suffix(1)
    }

    /// Beyond its first and last points it is level.
    func value(at x: Double) -> Double {
        let next = points.partitionPoint { $0.x > x }
        guard next > 0, next < points.count else { return points[max(next - 1, 0)].y }
        let (from, span) = (points[next - 1], points[next] - points[next - 1])
        let t = (x - from.x) / span.x
        let (start, end) = (slopes[next - 1] * span.x - span.y, slopes[next] * span.x - span.y)
        return from.y + t * (span.y + (1 - t) * (start * (1 - t) - end * t))
    }

    /// One row, whose first pixel is the value at 0 and whose last is that at 1.
    package func table() throws -> Texels {
        try Texels(
            size: Size(width: Self.length, height: 1),
            numbers: (0..<Self.length).map {
                SIMD4(repeating: Float(value(at: Double($0) / Double(Self.length - 1))))
            })
    }
}

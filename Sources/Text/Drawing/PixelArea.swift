import HalationCore

/// A rectangle of a canvas's pixels.
struct PixelArea {
    let low: SIMD2<Int>
    /// The corner just outside it.
    let high: SIMD2<Int>

    var size: Size { Size(high &- low) }

    func touchesEdge(of other: PixelArea) -> Bool {
        any(low .<= other.low) || any(high .>= other.high)
    }

    /// The same with a fringe on each side, as far as that lies in another.
    func widened(by fringe: Int, within other: PixelArea) -> PixelArea {
        let low = pointwiseMax(low &- fringe, other.low)
        return PixelArea(
            low: low, high: pointwiseMax(pointwiseMin(high &+ fringe, other.high), low))
    }

    /// Its pixels row by row, or an even choice of about `count` each way.
    func pixels(atMost count: Int = .max) -> [SIMD2<Int>] {
        let step = size.sides / count &+ 1
        let first = low &+ step / 2
        return stride(from: first.y, to: high.y, by: step.y).flatMap { y in
            stride(from: first.x, to: high.x, by: step.x).map { SIMD2($0, y) }
        }
    }
}

extension PixelArea {
    init(of canvas: Size) {
        (low, high) = (.zero, canvas.sides)
    }

    /// The smallest that holds all of these, if there are any.
    init?(around areas: [PixelArea]) {
        guard let first = areas.first else { return nil }
        low = areas.map(\.low).reduce(first.low, pointwiseMin)
        high = areas.map(\.high).reduce(first.high, pointwiseMax)
    }
}

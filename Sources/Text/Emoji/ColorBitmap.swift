import HalationCore

/// A small picture in premultiplied RGBA, which is clear beyond its edges.
struct ColorBitmap {
    let size: Size
    private var pixels: [SIMD4<Float>]

    /// A clear one.
    init(size: Size) {
        self.size = size
        pixels = Array(repeating: .zero, count: size.area)
    }

    subscript(place: SIMD2<Int>) -> SIMD4<Float> {
        get { index(of: place).map { pixels[$0] } ?? .zero }
        set { if let index = index(of: place) { pixels[index] = newValue } }
    }

    /// The mean of a square of `side` pixels about a point. Between pixels it is interpolated.
    func mean(around centre: SIMD2<Double>, side: Double) -> SIMD4<Float> {
        let reach = max(side, 1) / 2
        let (columns, rows) = (
            overlaps(centre.x - reach..<centre.x + reach, within: size.width),
            overlaps(centre.y - reach..<centre.y + reach, within: size.height)
        )
        var sum = SIMD4<Float>.zero
        for (y, height) in rows {
            for (x, width) in columns {
                sum += pixels[y * size.width + x] * (width * height)
            }
        }
        return sum / Float(4 * reach * reach)
    }

    /// The pixels along one axis that a stretch touches, and how much of each it covers.
    private func overlaps(_ stretch: Range<Double>, within count: Int) -> [(Int, Float)] {
        let inside = stretch.clamped(to: 0..<Double(count))
        return (Int(inside.lowerBound)..<Int(inside.upperBound.rounded(.up))).map { index in
            let part = inside.clamped(to: Double(index)..<Double(index + 1))
            return (index, Float(part.upperBound - part.lowerBound))
        }
    }

    private func index(of place: SIMD2<Int>) -> Int? {
        let isInside = (0..<size.width).contains(place.x) && (0..<size.height).contains(place.y)
        return isInside ? place.y * size.width + place.x : nil
    }
}

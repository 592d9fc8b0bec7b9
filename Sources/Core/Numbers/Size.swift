/// A picture's width and height in pixels.
public struct Size: Hashable, Sendable {
    /// The number of columns.
    public var width: Int
    /// The number of lines.
    public var height: Int

    /// A size of `width` by `height` pixels.
    public init(width: Int, height: Int) {
        self.width = width
        self.height = height
    }

    package init(_ sides: SIMD2<Int>) {
        self.init(width: sides.x, height: sides.y)
    }

    package var sides: SIMD2<Int> { SIMD2(width, height) }
    package var vector: SIMD2<Double> { SIMD2(sides) }
    package var area: Int { width * height }
    package var shorterSide: Int { min(width, height) }
    package var transposed: Size { Size(width: height, height: width) }
    /// The size without any odd last line or column, which 4:2:0 video cannot have.
    package var evened: Size { Size(pointwiseMax(sides & ~1, SIMD2(2, 2))) }
}

extension Size: LosslessStringConvertible {
    /// Reads `1920x1080`.
    public init?(_ text: String) {
        let sides = text.lowercased().split(omittingEmptySubsequences: false) { "x×".contains($0) }
        guard sides.count == 2, let width = Int(sides[0].trimmed),
            let height = Int(sides[1].trimmed)
        else { return nil }
        self.init(width: width, height: height)
    }

    /// The size as `1920x1080`.
    public var description: String { "\(width)x\(height)" }
}

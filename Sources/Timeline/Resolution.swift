import HalationCore

/// A frame size, given either in full or as a preset that keeps the aspect ratio.
public struct Resolution: Hashable, Sendable {
    package enum Form: Hashable {
        case exact(Size)
        case shorterSide(Int)
    }

    package let form: Form

    /// Exactly `width` by `height` pixels.
    public init(width: Int, height: Int) {
        form = .exact(Size(width: width, height: height))
    }

    /// The picture's own aspect ratio, with this many pixels on its shorter side.
    public init(shorterSide: Int) {
        form = .shorterSide(shorterSide)
    }

    /// Exactly this size.
    public init(_ size: Size) {
        form = .exact(size)
    }

    /// The size for a picture of the given shape. A preset's longer side is rounded to be even.
    package func size(shapedLike shape: Size) -> Size {
        switch form {
        case .exact(let size):
            return size
        case .shorterSide(let side):
            let own = Rational(max(shape.width, shape.height), shape.shorterSide)
            // 854x480 is as near to 16:9 as even sides come, and its 4K is 3840 wide.
            let gap = (own - Rational(16, 9)).magnitude * Rational(shape.shorterSide)
            let ratio = gap < 1 && shape.shorterSide >= 240 ? Rational(16, 9) : own
            let longer = (Rational(side.clamped(to: 0...(1 << 30)), 2) * ratio).rounded * 2
            let size = Size(width: ratio == 1 ? side : longer, height: side)
            return shape.width >= shape.height ? size : size.transposed
        }
    }
}

extension Resolution: LosslessStringConvertible {
    /// Reads `1920x1080`, or a preset such as `720p` or `4k`.
    public init?(_ text: String) {
        let text = text.trimmed.lowercased()
        if let size = Size(text) {
            self.init(size)
        } else if let side = text.hasSuffix("p") ? Int(text.dropLast()) : Self.presets[text] {
            self.init(shorterSide: side)
        } else {
            return nil
        }
    }

    private static let presets = ["4k": 2_160, "8k": 4_320]

    /// The size as `1920x1080`, or the preset as `720p`.
    public var description: String {
        switch form {
        case .exact(let size): size.description
        case .shorterSide(let side): "\(side)p"
        }
    }
}

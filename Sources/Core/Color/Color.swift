/// A colour as it is written in CSS: non-linear BT.709 components from 0 to 1, straight alpha.
public struct Color: Hashable, Sendable {
    /// Red, green, blue and alpha.
    public var components: SIMD4<Double>

    /// A colour from components between 0 and 1.
    public init(red: Double, green: Double, blue: Double, alpha: Double = 1) {
        components = SIMD4(red, green, blue, alpha)
    }

    /// Opaque black.
    public static let black = Color(red: 0, green: 0, blue: 0)
    /// Opaque white.
    public static let white = Color(red: 1, green: 1, blue: 1)
    /// No colour at all.
    public static let transparent = Color(red: 0, green: 0, blue: 0, alpha: 0)

    package var alpha: Double { components.w }

    /// Red, green, blue and alpha at 8 bits. A component that is not a number gives 0.
    package var bytes: [UInt8] {
        (0..<4).map { UInt8(exactly: (components[$0].clamped(to: 0...1) * 255).rounded()) ?? 0 }
    }
}

extension Color: LosslessStringConvertible {
    /// Reads `#rgb`, `#rgba`, `#rrggbb`, `#rrggbbaa`, `black`, `white` or `transparent`.
    public init?(_ text: String) {
        let text = text.trimmed.lowercased()
        if let named = ["black": Color.black, "white": .white, "transparent": .transparent][text] {
            self = named
            return
        }
        var digits = text.dropFirst().compactMap(\.hexDigitValue)
        guard text.hasPrefix("#"), digits.count == text.count - 1 else { return nil }
        if digits.count <= 4 { digits = digits.flatMap { [$0, $0] } }
        if digits.count == 6 { digits += [15, 15] }
        guard digits.count == 8 else { return nil }
        components = SIMD4((0..<4).map { Double(digits[2 * $0] * 16 + digits[2 * $0 + 1]) / 255 })
    }

    /// The colour as `#rrggbb`, or `#rrggbbaa` if it is not opaque.
    public var description: String {
        bytes.prefix(alpha == 1 ? 3 : 4).reduce("#") { text, byte in
            text + String(byte, radix: 16).padded(toLength: 2, onLeftWith: "0")
        }
    }
}

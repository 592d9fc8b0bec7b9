import HalationCore

extension EffectParameter.Image {
    /// The table of a `//!TEXTURE` block, whose body is its bytes in hexadecimal.
    init(table block: HookReader.Block) throws {
        let sides = (block["SIZE"] ?? []).compactMap { Int($0) }
        guard sides.count == 2 else { throw invalidShader("a texture has a width and a height") }
        let size = Size(SIMD2(sides))
        try Limits.check(size)
        let format = block["FORMAT"]?.first ?? ""
        let components = format.prefix { "rgba".contains($0) }.count
        let digits = block.body.utf8.compactMap(Self.value)
        // mpv's `rgba16f` is given as whole floats, so only the length tells the width of a number.
        let (width, rest) = digits.count.quotientAndRemainder(
            dividingBy: 2 * size.area * max(components, 1))
        guard (1...4).contains(components), rest == 0,
            (format.hasSuffix("f") ? [2, 4] : [1, 2]).contains(width), !format.hasSuffix("i")
        else { throw invalidShader("its bytes are not \(size) pixels of \(format.quoted)") }
        let numbers = (0..<size.area).map { pixel in
            var texel: SIMD4<Float> = [0, 0, 0, 1]
            for component in 0..<components {
                var (bits, byte) = (UInt32(0), (pixel * components + component + 1) * width)
                for _ in 0..<width {
                    byte -= 1
                    bits = bits << 8 | digits[2 * byte] << 4 | digits[2 * byte + 1]
                }
                texel[component] = Self.number(bits, width: width, isFloat: format.hasSuffix("f"))
            }
            return texel
        }
        self.init(content: .table(try Texels(size: size, numbers: numbers)))
        wrap = Wrap(rawValue: block["BORDER"]?.first?.lowercased() ?? "") ?? .clamp
        (isNearest, isFlat) = (block["FILTER"]?.first != "LINEAR", true)
    }

    private static func value(ofDigit digit: UInt8) -> UInt32? {
        switch digit | 0x20 {
        case 0x30...0x39 where digit > 0x20: UInt32(digit & 15)
        case 0x61...0x66: UInt32(digit & 15) + 9
        default: nil
        }
    }

    private static func number(_ bits: UInt32, width: Int, isFloat: Bool) -> Float {
        guard isFloat else { return Float(bits) / Float(1 << (8 * width) - 1) }
        return width == 4 ? Float(bitPattern: bits) : Float(Float16(bitPattern: UInt16(bits)))
    }
}

// The functions of GLSL that work on a number's bits, made from the simple operations.
extension Graph {
    private func word(_ bits: Int) -> Value { constant(bits: UInt32(truncatingIfNeeded: bits)) }

    private func bits(_ x: Value, from first: Int, mask: Int) -> Value {
        apply(.and, apply(.shiftRight, x, word(first)), word(mask))
    }

    func clamp(integer x: Value, to range: ClosedRange<Int>) -> Value {
        apply(
            .integerMinimum, apply(.integerMaximum, x, word(range.lowerBound)),
            word(range.upperBound))
    }

    /// A word with its lowest `count` bits set, from none to all.
    private func ones(_ count: Value) -> Value {
        let fewer = apply(.integerSubtract, apply(.shiftLeft, word(1), count), word(1))
        return apply(.or, fewer, apply(.integerLess, word(31), count))
    }

    func field(of x: Value, offset: Value, count: Value, isSigned: Bool) -> Value {
        let plain = apply(.and, apply(.shiftRight, x, offset), ones(count))
        let spare = apply(.integerSubtract, word(32), count)
        return isSigned ? apply(.shiftRightSigned, apply(.shiftLeft, plain, spare), spare) : plain
    }

    func inserting(_ field: Value, into x: Value, offset: Value, count: Value) -> Value {
        let mask = apply(.shiftLeft, ones(count), offset)
        return apply(
            .or, apply(.and, x, not(mask)), apply(.and, apply(.shiftLeft, field, offset), mask))
    }

    /// Each width of field, with a mask of every other such field.
    private static let alternateFields: [(width: Int, mask: Int)] = [
        (1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0F0F_0F0F), (8, 0x00FF_00FF), (16, 0xFFFF),
    ]

    func reversed(_ x: Value) -> Value {
        Self.alternateFields.reduce(x) { x, field in
            let low = apply(.shiftLeft, apply(.and, x, word(field.mask)), word(field.width))
            return apply(.or, low, bits(x, from: field.width, mask: field.mask))
        }
    }

    func bitCount(_ x: Value) -> Value {
        Self.alternateFields.reduce(x) { x, field in
            apply(
                .integerAdd, apply(.and, x, word(field.mask)),
                bits(x, from: field.width, mask: field.mask))
        }
    }

    /// GLSL's `findMSB`. It gives -1 for zero, and so does `lowestBit`.
    func highestBit(_ x: Value) -> Value {
        let filled = Self.alternateFields.reduce(x) {
            apply(.or, $0, apply(.shiftRight, $0, word($1.width)))
        }
        return apply(.integerSubtract, bitCount(filled), word(1))
    }

    func lowestBit(_ x: Value) -> Value {
        highestBit(apply(.and, x, apply(.integerSubtract, word(0), x)))
    }

    /// The upper 32 bits of a product.
    func highProduct(_ x: Value, _ y: Value, isSigned: Bool) -> Value {
        func part(_ left: Int, _ right: Int, plus addend: Value) -> Value {
            let product = apply(
                .integerMultiply, bits(x, from: left, mask: 0xFFFF),
                bits(y, from: right, mask: 0xFFFF))
            return apply(.integerAdd, product, addend)
        }
        let first = part(16, 0, plus: bits(part(0, 0, plus: word(0)), from: 16, mask: 0xFFFF))
        let second = part(0, 16, plus: bits(first, from: 0, mask: 0xFFFF))
        let carries = apply(
            .integerAdd, bits(first, from: 16, mask: 0xFFFF), bits(second, from: 16, mask: 0xFFFF))
        let high = part(16, 16, plus: carries)
        guard isSigned else { return high }
        let excess = apply(
            .integerAdd, apply(.and, isNegative(integer: x), y),
            apply(.and, isNegative(integer: y), x))
        return apply(.integerSubtract, high, excess)
    }

    /// The significand from a half to 1, and the exponent. Both are zero for zero.
    func split(_ x: Value) -> (significand: Value, exponent: Value) {
        let isZero = apply(.equal, x, constant(0))
        let significand = apply(.or, apply(.and, x, word(0x807F_FFFF)), constant(0.5))
        let exponent = apply(.integerSubtract, bits(x, from: 23, mask: 0xFF), word(126))
        return (select(isZero, x, else: significand), select(isZero, word(0), else: exponent))
    }

    /// `x` times a power of two, in two steps so that neither factor overflows.
    func scaled(_ x: Value, exponent: Value) -> Value {
        let whole = clamp(integer: exponent, to: -252...254)
        let half = apply(.shiftRightSigned, whole, word(1))
        return [half, apply(.integerSubtract, whole, half)].reduce(x) {
            product($0, apply(.shiftLeft, apply(.integerAdd, $1, word(127)), word(23)))
        }
    }

    /// Fields of equal width in one word, the first lowest.
    func packed(_ fields: [Value]) -> Value {
        let width = 32 / fields.count
        return fields.enumerated().reduce(word(0)) {
            inserting($1.element, into: $0, offset: word($1.offset * width), count: word(width))
        }
    }

    func packed(normalized numbers: [Value], isSigned: Bool) -> Value {
        let largest = Float(1 << (32 / numbers.count - (isSigned ? 1 : 0)) - 1)
        return packed(
            numbers.map {
                let bounded = clamp($0, constant(isSigned ? -1 : 0), constant(1))
                return apply(.toSigned, apply(.round, scaled(bounded, by: largest)))
            })
    }

    func unpacked(normalized x: Value, count: Int, isSigned: Bool) -> [Value] {
        let width = 32 / count
        let largest = constant(Float(1 << (width - (isSigned ? 1 : 0)) - 1))
        return (0..<count).map {
            let code = field(
                of: x, offset: word($0 * width), count: word(width), isSigned: isSigned)
            return maximum(quotient(apply(.fromSigned, code), largest), constant(-1))
        }
    }

    /// The bits of the nearest half, which has 5 of exponent and 10 of fraction.
    func half(_ x: Value) -> Value {
        let size = magnitude(x)
        let isOdd = bits(size, from: 13, mask: 1)
        let rounded = apply(.integerAdd, apply(.integerAdd, size, word(0xFFF - (112 << 23))), isOdd)
        let normal = apply(.integerMinimum, apply(.shiftRight, rounded, word(13)), word(0x7C00))
        let tiny = apply(.toSigned, apply(.round, scaled(size, by: 0x1p24)))
        let finite = select(apply(.less, size, constant(0x1p-14)), tiny, else: normal)
        return apply(
            .or, select(apply(.equal, x, x), finite, else: word(0x7E00)),
            bits(x, from: 16, mask: 0x8000))
    }

    func halves(in x: Value) -> [Value] {
        [0, 16].map { first in
            let size = bits(x, from: first, mask: 0x7FFF)
            let gap = select(
                apply(.integerLess, size, word(0x7C00)), word(112 << 23), else: word(224 << 23))
            let normal = apply(.integerAdd, apply(.shiftLeft, size, word(13)), gap)
            let tiny = scaled(apply(.fromSigned, size), by: 0x1p-24)
            let sign = apply(.shiftLeft, bits(x, from: first, mask: 0x8000), word(16))
            return apply(
                .or, select(apply(.integerLess, size, word(0x400)), tiny, else: normal), sign)
        }
    }
}

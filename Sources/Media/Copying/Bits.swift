/// A few bytes, bit by bit. Past their end there are ones.
struct Bits {
    var values: [Bool]
    var position: Int

    init(_ bytes: ArraySlice<UInt8>, from position: Int = 0) {
        values = bytes.flatMap { byte in (0..<8).map { byte << $0 >= 0x80 } }
        self.position = position
    }

    var bytes: [UInt8] {
        stride(from: 0, to: values.count, by: 8).map { start in
            values[start..<start + 8].reduce(0) { $0 << 1 | ($1 ? 1 : 0) }
        }
    }

    mutating func flag() -> Bool {
        position += 1
        return position > values.count || values[position - 1]
    }

    /// An unsigned Exp-Golomb code.
    mutating func code() -> Int {
        var length = 0
        while length < 32, !flag() { length += 1 }
        return 1 << length + number(of: length) - 1
    }

    /// A signed one.
    mutating func signedCode() -> Int {
        let code = code()
        return code % 2 == 1 ? (code + 1) / 2 : -code / 2
    }

    mutating func number(of count: Int) -> Int {
        (0..<count).reduce(0) { value, _ in value << 1 | (flag() ? 1 : 0) }
    }

    /// Adds the lowest bits of a number.
    mutating func append(_ number: Int, count: Int) {
        values += (0..<count).reversed().map { number >> $0 & 1 == 1 }
    }

    mutating func append(codes: Int...) {
        for code in codes {
            append(code + 1, count: 2 * (Int.bitWidth - (code + 1).leadingZeroBitCount) - 1)
        }
    }

    /// Fills the last byte.
    mutating func pad(with bit: Bool) {
        values += repeatElement(bit, count: -values.count & 7)
    }

    mutating func skipCodes(_ count: Int) {
        for _ in 0..<count { _ = code() }
    }
}

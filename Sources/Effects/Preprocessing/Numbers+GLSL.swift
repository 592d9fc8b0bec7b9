extension Int {
    /// Reads GLSL's digits in lower case: hexadecimal after `0x`, and octal after `0`.
    init?(glsl digits: Substring) {
        if digits.hasPrefix("0x") {
            self.init(digits.dropFirst(2), radix: 16)
        } else {
            self.init(digits, radix: digits.hasPrefix("0") ? 8 : 10)
        }
    }
}

extension Double {
    /// Reads any of GLSL's number literals, with its sign: `-1.5f`, `0xff`, `010` or `4u`.
    init?(glsl literal: String) {
        let isNegative = literal.hasPrefix("-")
        var digits = literal.lowercased().trimmingPrefix(isNegative ? "-" : "+")
        // In hexadecimal a last f is a digit.
        if digits.hasSuffix("u") || (digits.hasSuffix("f") && !digits.hasPrefix("0x")) {
            digits.removeLast()
        }
        guard let magnitude = Int(glsl: digits).map(Double.init) ?? Double(digits) else {
            return nil
        }
        self = isNegative ? -magnitude : magnitude
    }
}

/// An exact fraction, always in lowest terms: a time, a frame rate or a speed.
///
/// Arithmetic traps only on division by zero. A result whose terms do not fit in 64 bits is rounded
/// to a billionth and saturates at ±9 billion; no time within Halation's limits comes near that.
public struct Rational: Hashable, Sendable {
    /// The numerator in lowest terms, which carries the fraction's sign.
    public let numerator: Int
    /// The denominator in lowest terms, which is always positive.
    public let denominator: Int

    /// The fraction `numerator / denominator`. The denominator must not be zero.
    public init(_ numerator: Int, _ denominator: Int = 1) {
        precondition(denominator != 0, "A fraction's denominator must not be zero")
        self.init(wide: Int128(numerator), Int128(denominator))
    }

    /// The nearest millionth to `value`, or nil if it is not a finite number below 10¹².
    package init?(rounding value: Double) {
        guard abs(value) < 1e12 else { return nil }
        self.init(Int((value * 1e6).rounded()), 1_000_000)
    }

    private init(reduced numerator: Int, _ denominator: Int) {
        self.numerator = numerator
        self.denominator = denominator
    }

    private init(wide numerator: Int128, _ denominator: Int128) {
        // Most terms fit in 64 bits, where dividing is several times as fast.
        if numerator.magnitude <= Int.max, denominator.magnitude <= Int.max {
            let (top, bottom) = (Int(numerator), Int(denominator))
            let divisor = Int(greatestCommonDivisor(top.magnitude, bottom.magnitude))
            self.init(reduced: top / divisor * bottom.signum(), abs(bottom) / divisor)
            return
        }
        let divisor = greatestCommonDivisor(numerator.magnitude, denominator.magnitude)
        let top = numerator / Int128(divisor) * denominator.signum()
        let bottom = abs(denominator) / Int128(divisor)
        if top.magnitude <= Int.max, bottom <= Int.max {
            self.init(reduced: Int(top), Int(bottom))
        } else {
            let value = min(max(Double(top) / Double(bottom), -9e9), 9e9)
            self.init(wide: Int128((value * 1e9).rounded()), 1_000_000_000)
        }
    }

    /// The nearest floating-point number.
    public var doubleValue: Double { Double(numerator) / Double(denominator) }

    /// The largest whole number that is not above the fraction.
    package var roundedDown: Int {
        let (quotient, remainder) = numerator.quotientAndRemainder(dividingBy: denominator)
        return remainder < 0 ? quotient - 1 : quotient
    }

    /// The smallest whole number that is not below the fraction.
    package var roundedUp: Int { -(-self).roundedDown }

    /// The fraction without its sign.
    package var magnitude: Rational { max(self, -self) }

    /// The nearest whole number, with halves going up.
    package var rounded: Int { (self + Rational(1, 2)).roundedDown }
}

private func greatestCommonDivisor<Whole: UnsignedInteger>(_ first: Whole, _ second: Whole) -> Whole
{
    var (divisor, remainder) = (first, second)
    while remainder != 0 {
        (divisor, remainder) = (remainder, divisor % remainder)
    }
    return divisor
}

extension Rational: Comparable, AdditiveArithmetic {
    /// Whether `left` is the smaller.
    public static func < (left: Rational, right: Rational) -> Bool {
        Int128(left.numerator) * Int128(right.denominator)
            < Int128(right.numerator) * Int128(left.denominator)
    }

    /// The exact sum.
    public static func + (left: Rational, right: Rational) -> Rational {
        Rational(
            wide: Int128(left.numerator) * Int128(right.denominator)
                + Int128(right.numerator) * Int128(left.denominator),
            Int128(left.denominator) * Int128(right.denominator))
    }

    /// The exact difference.
    public static func - (left: Rational, right: Rational) -> Rational { left + -right }

    /// The same fraction with the other sign.
    public static prefix func - (value: Rational) -> Rational {
        Rational(reduced: -value.numerator, value.denominator)
    }

    /// The exact product.
    public static func * (left: Rational, right: Rational) -> Rational {
        Rational(
            wide: Int128(left.numerator) * Int128(right.numerator),
            Int128(left.denominator) * Int128(right.denominator))
    }

    /// The exact quotient. The divisor must not be zero.
    public static func / (left: Rational, right: Rational) -> Rational {
        left * Rational(right.denominator, right.numerator)
    }
}

extension Rational: ExpressibleByIntegerLiteral, ExpressibleByFloatLiteral {
    /// A whole number.
    public init(integerLiteral value: Int) {
        self.init(value)
    }

    /// The nearest millionth.
    public init(floatLiteral value: Double) {
        self.init(seconds: value)
    }
}

extension Rational: LosslessStringConvertible {
    /// Reads a decimal (`2.5`), a clock time (`1:02.5`) or a fraction (`1001/30000`).
    public init?(_ text: String) {
        let text = text.trimmed
        let terms = text.split(separator: "/", omittingEmptySubsequences: false)
        if terms.count == 2 {
            guard let top = Rational(decimal: terms[0]), let bottom = Rational(decimal: terms[1]),
                bottom != 0
            else { return nil }
            self = top / bottom
        } else if text.contains(":") {
            self.init(clock: text)
        } else {
            self.init(decimal: text[...])
        }
    }

    private init?(decimal text: Substring) {
        let text = text.trimmed
        guard text.allSatisfy("0123456789+-.eE".contains), let value = Double(text) else {
            return nil
        }
        self.init(rounding: value)
    }

    private init?(clock text: String) {
        let isNegative = text.hasPrefix("-")
        let fields = text.dropFirst(isNegative ? 1 : 0)
            .split(separator: ":", omittingEmptySubsequences: false)
        guard fields.count <= 3 else { return nil }
        var total: Rational = 0
        for (index, field) in fields.enumerated() {
            guard let value = Rational(decimal: field), value >= 0, index == 0 || value < 60,
                index == fields.count - 1 || value.denominator == 1
            else { return nil }
            total = total * 60 + value
        }
        self = isNegative ? -total : total
    }

    /// Whether six decimal places hold the value exactly.
    package var isDecimal: Bool { 1_000_000.isMultiple(of: denominator) }

    /// A decimal where that is exact, else a fraction.
    public var description: String {
        isDecimal ? doubleValue.formatted(upTo: 6) : "\(numerator)/\(denominator)"
    }
}

/// A moment or a length in seconds, kept exact so that no frame is lost to rounding.
public typealias Time = Rational

extension Time {
    /// The time to the nearest microsecond. A value that is not finite is past every limit.
    public init(seconds: Double) {
        self = Rational(rounding: seconds) ?? Rational(seconds < 0 ? -.max : .max)
    }

    /// The time in seconds.
    public var seconds: Double { doubleValue }

    /// The time for a message, such as "2.502 s".
    package var inWords: String { "\(seconds.formatted(upTo: 3)) s" }

    /// A time that is not negative, such as `10:00:04.500`.
    package var asClock: String {
        let total = (self * 1_000).rounded
        let fields = [total / 3_600_000, total / 60_000 % 60, total / 1_000 % 60]
        return fields.map { "\($0)".padded(toLength: 2, onLeftWith: "0") }.joined(separator: ":")
            + "." + "\(total % 1_000)".padded(toLength: 3, onLeftWith: "0")
    }
}

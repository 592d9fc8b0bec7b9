import CHalationLibav
import HalationCore

extension AVRational {
    /// Nil unless it is a believable width of a pixel over its height.
    var asPixelAspect: Rational? { Rational(self).flatMap { (0.1...10).contains($0) ? $0 : nil } }
}

extension Rational {
    /// Nil unless the fraction is above zero, which is how libav says that it does not know.
    init?(_ fraction: AVRational) {
        guard fraction.num > 0, fraction.den > 0 else { return nil }
        self.init(Int(fraction.num), Int(fraction.den))
    }

    var libav: AVRational {
        var result = AVRational()
        av_reduce(&result.num, &result.den, Int64(numerator), Int64(denominator), Int64(Int32.max))
        return result
    }
}

extension Time {
    init?(ticks: Int64, of base: AVRational) {
        guard ticks != HALATION_NO_TIME, let tick = Rational(base) else { return nil }
        self = Rational(Int(ticks)) * tick
    }

    /// The last tick that is not after this time.
    func ticks(of base: AVRational) -> Int64 { Int64((self / (Rational(base) ?? 1)).roundedDown) }
}

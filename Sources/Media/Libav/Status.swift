import CHalationLibav
import Glibc
import HalationCore

extension Int32 {
    /// Turns a failed call's status into an error. `detail` is what libav logged, if anything.
    @discardableResult
    func check(
        _ code: HalationError.Code, _ action: @autoclosure () -> String, detail: String? = nil
    ) throws(HalationError) -> Int32 {
        guard self < 0 else { return self }
        let known: [Int32: HalationError.Code] = [
            -ENOSPC: .diskFull, -EDQUOT: .diskFull, -ENOMEM: .outOfMemory,
        ]
        throw HalationError(known[self] ?? code, "cannot \(action()): \(detail ?? statusText)")
    }

    var statusText: String {
        var text = [CChar](repeating: 0, count: 128)
        av_strerror(self, &text, text.count)
        return String(terminated: text).lowercased()
    }
}

/// What one of libav's allocators returned, or an error if that is nothing.
func allocated<Pointer>(_ pointer: Pointer?) throws(HalationError) -> Pointer {
    guard let pointer else { throw HalationError(.outOfMemory, "there is no memory left") }
    return pointer
}

extension String {
    init(terminated characters: [CChar]) {
        let bytes = characters.prefix { $0 != 0 }.map(UInt8.init(bitPattern:))
        self.init(decoding: bytes, as: UTF8.self)
    }

    init?(libav text: UnsafePointer<CChar>?) {
        guard let text else { return nil }
        self.init(cString: text)
    }
}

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

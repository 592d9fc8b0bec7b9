/// A frame's label by SMPTE ST 12-1, such as `01:00:00:00`.
package struct Timecode: Hashable, Sendable, CustomStringConvertible {
    /// How many frames lie between midnight and this one.
    package let frame: Int
    package let rate: Rational
    /// Whether labels are left out to keep pace with the clock, which `;` shows.
    package let isDropFrame: Bool

    /// Only multiples of 29.97 frames a second have drop frame.
    package init(frame: Int, rate: Rational, isDropFrame: Bool = false) {
        self.frame = frame
        self.rate = rate
        self.isDropFrame = isDropFrame && rate.denominator != 1 && rate.rounded % 30 == 0
    }

    /// Nil unless the text labels a frame at this rate.
    package init?(_ text: String, rate: Rational) {
        let fields = text.split(omittingEmptySubsequences: false) { ":;.".contains($0) }
        let numbers = fields.compactMap { UInt16($0).map(Int.init) }
        guard fields.count == 4, numbers.count == 4, numbers[1] < 60, numbers[2] < 60,
            numbers[3] < rate.rounded
        else { return nil }
        let kind = Timecode(frame: 0, rate: rate, isDropFrame: text.contains { ";.".contains($0) })
        let minutes = numbers[0] * 60 + numbers[1]
        let label = (minutes * 60 + numbers[2]) * kind.base + numbers[3]
        self.init(
            frame: label - kind.dropped * (minutes - minutes / 10), rate: rate,
            isDropFrame: kind.isDropFrame)
    }

    /// Throws unless the text labels a frame at this rate. If `model` is drop frame, so is the
    /// result, even where the text has no `;`.
    package init(
        typed text: String, rate: Rational, like model: Timecode? = nil
    ) throws(HalationError) {
        func numbers(in text: String) -> [Int?] {
            text.split { ":;.".contains($0) }.map { Int($0) }
        }
        let spelt =
            model?.isDropFrame == true ? text.trimmed.replacing(":", with: ";") : text.trimmed
        // Drop frame leaves some labels out, and a day has 24 hours.
        guard let timecode = Timecode(spelt, rate: rate),
            numbers(in: timecode.moved(by: 0).description) == numbers(in: spelt)
        else {
            let fps = rate.doubleValue.formatted(upTo: 3)
            throw HalationError(
                .invalidValue,
                "\(text.quoted) is no timecode at \(fps) frames a second, such as 01:00:00:00")
        }
        self = timecode
    }

    /// Whether a time is written in four fields, as a timecode is.
    package static func isSpelt(by text: String) -> Bool {
        text.count { $0 == ":" || $0 == ";" } == 3
    }

    /// The label of a frame so many later. Labels start again at midnight.
    package func moved(by count: Int) -> Timecode {
        Timecode(frame: ((frame + count) % day + day) % day, rate: rate, isDropFrame: isDropFrame)
    }

    /// How long after midnight the frame starts.
    package var time: Time { Rational(frame) / rate }

    package var dayLength: Time { Rational(day) / rate }

    /// The frames from one midnight to the next.
    private var day: Int { 144 * (600 * base - 9 * dropped) }
    /// The labels in a second.
    private var base: Int { max(rate.rounded, 1) }
    /// The labels that are left out at the start of nine minutes in ten.
    private var dropped: Int { isDropFrame ? base / 15 : 0 }

    package var description: String {
        let minute = 60 * base - dropped
        let (tens, rest) = frame.quotientAndRemainder(dividingBy: 10 * minute + dropped)
        let label = frame + dropped * (9 * tens + max(rest - dropped, 0) / minute)
        let seconds = label / base
        let fields = [seconds / 3_600, seconds / 60 % 60, seconds % 60, label % base].map {
            "\($0)".padded(toLength: 2, onLeftWith: "0")
        }
        return fields.prefix(3).joined(separator: ":") + (isDropFrame ? ";" : ":") + fields[3]
    }
}

/// A time as it is written, which may be a timecode that only a rate can give a meaning.
package enum TypedTime: Hashable, Sendable, LosslessStringConvertible {
    case seconds(Time)
    case timecode(String)

    package init?(_ text: String) {
        guard !Timecode.isSpelt(by: text) else {
            self = .timecode(text.trimmed)
            return
        }
        guard let time = Time(text) else { return nil }
        self = .seconds(time)
    }

    package var description: String {
        switch self {
        case .seconds(let time): time.description
        case .timecode(let text): text
        }
    }

    /// The time in a film or a source whose first frame has the label `start`, if any. A timecode
    /// before that counts from the first frame.
    package func resolved(
        at rate: Rational, from start: Timecode? = nil
    ) throws(HalationError) -> Time {
        switch self {
        case .seconds(let time): return time
        case .timecode(let text):
            let time = try Timecode(typed: text, rate: rate, like: start).time
            return start.flatMap { time >= $0.time ? time - $0.time : nil } ?? time
        }
    }
}

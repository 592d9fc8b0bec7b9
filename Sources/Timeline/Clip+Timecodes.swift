import FoundationEssentials
import HalationCore
import HalationJSON

extension Clip {
    /// `in` and `out` where they are written as the source's timecodes.
    struct Timecodes: Hashable, Sendable {
        var start: String?
        var end: String?
    }

    /// `in` and `out` as they were written.
    var typedIn: TypedTime {
        timecodes.start.flatMap { self.in == 0 ? .timecode($0) : nil } ?? .seconds(self.in)
    }
    var typedOut: TypedTime? { out.map(TypedTime.seconds) ?? timecodes.end.map(TypedTime.timecode) }

    /// Sets `in` and `out`, of which either may be one of the source's timecodes.
    package mutating func trim(from start: TypedTime, to end: TypedTime?) {
        (self.in, out, timecodes) = (0, nil, Timecodes())
        switch start {
        case .seconds(let time): self.in = time
        case .timecode(let text): timecodes.start = text
        }
        switch end {
        case .seconds(let time): out = time
        case .timecode(let text): timecodes.end = text
        case nil: break
        }
    }

    /// Turns those timecodes into times. A source with no frame rate of its own counts at `fps`,
    /// and one with no timecode from 00:00:00:00.
    mutating func resolveTimecodes(in source: SourceInfo?, fps: Rational?, place: String) throws {
        func resolve(_ time: TypedTime, key: String) throws -> Time {
            guard case .timecode(let text) = time else { return try time.resolved(at: 1) }
            return try locating(place: "\(place).\(key)") {
                let own = source?.sequence == nil ? source?.video?.fps : nil
                guard let rate = source?.timecode?.rate ?? own ?? fps else {
                    throw HalationError.timecodeNeedsRate
                }
                let (label, origin) = (
                    try Timecode(typed: text, rate: rate, like: source?.timecode),
                    source?.timeOfDay ?? 0
                )
                guard label.time < origin else { return label.time - origin }
                // A recording may run past midnight.
                let later = label.time + label.dayLength - origin
                guard later > source?.duration ?? 0 else { return later }
                let first = Timecode(
                    frame: (origin * rate).roundedUp, rate: rate, isDropFrame: label.isDropFrame)
                throw HalationError(
                    .invalidValue,
                    "\(label) is before the source, which starts at \(source?.timecode ?? first)")
            }
        }
        (self.in, out) = (
            try resolve(typedIn, key: "in"), try typedOut.map { try resolve($0, key: "out") }
        )
        timecodes = Timecodes()
    }
}

extension HalationError {
    static let timecodeNeedsRate = HalationError(
        .invalidValue,
        "a timecode counts frames, so the timeline needs an \"fps\" in its \"output\"")
}

extension TypedTime: JSONWritable {
    package var json: JSON {
        switch self {
        case .seconds(let time): time.json
        case .timecode(let text): .string(text)
        }
    }
}

import FoundationEssentials
import HalationCore
import HalationJSON

/// Something that takes time in an OpenTimelineIO file, with all that is inside it.
struct OTIOItem {
    enum Content {
        case clip(OTIOMedia)
        case gap
        case track([OTIOItem], isSound: Bool)
        case stack([OTIOItem])
    }

    /// A transition. It takes no time of its own, and reaches to both sides of a cut.
    struct Join {
        let reader: JSONReader
        let before: Time
        let after: Time

        init(_ reader: JSONReader) throws {
            self.reader = reader
            before = try reader["in_offset"].map(OTIOTime.init)?.seconds ?? 0
            after = try reader["out_offset"].map(OTIOTime.init)?.seconds ?? 0
            guard before >= 0, after >= 0 else {
                throw reader.error(.invalidValue, "its offsets must not be negative")
            }
        }
    }

    let reader: JSONReader
    let content: Content
    let isEnabled: Bool
    /// Where it starts in its own time, and how long it lasts in its parent's.
    private(set) var start: Time
    private(set) var duration: Time
    /// The first rate at which a length of its picture is given.
    let rate: Rational?
    /// Where a track from an EDL starts on the record tape.
    private var recordTime: Time?
    /// Its own seconds for each of its parent's: zero in a freeze, negative in reverse.
    private(set) var speed: Rational = 1
    /// The effects that Halation has no meaning for.
    private(set) var foreignEffects: [JSONReader] = []
    /// The transitions at its start and at its end.
    private(set) var lead: Join?
    private(set) var tail: Join?

    /// The key in a stack's metadata under which Halation lists its `cuts`.
    static let cutsKey = "halation_cuts"

    /// The start and the length of all that is inside it, to the microsecond.
    var cuts: String {
        switch content {
        case .clip, .gap: ""
        case .track(let children, _), .stack(let children):
            children.filter(\.isEnabled).map { child in
                let times = [child.start, child.duration].map { $0.seconds.formatted(upTo: 6) }
                return "\(times[0])+\(times[1])(\(child.cuts))"
            }.joined()
        }
    }

    init(_ reader: JSONReader, locator: OTIOLocator) throws {
        self.reader = reader
        content = try Self.content(of: reader, locator: locator)
        isEnabled = try reader["enabled"]?.truth() ?? true
        var range = try reader["source_range"].map(OTIORange.init)
        var (whole, rates): (Time, [Rational?]) = (0, [])
        switch content {
        case .clip(let media):
            range = range ?? media.available
            guard range != nil else {
                throw reader.error(
                    .invalidValue,
                    "the clip has no length: it needs a source_range or an available_range")
            }
        case .gap:
            break
        case .track(let children, let isSound):
            whole = children.reduce(0) { $0 + $1.duration }
            rates = isSound ? [] : children.map(\.rate)
        case .stack(let children):
            whole = children.map(\.duration).max() ?? 0
            rates = children.map(\.rate)
        }
        start = range?.start.seconds ?? 0
        duration = range?.duration.seconds ?? whole
        rate = (rates + [range?.duration.rate]).compactMap(\.self).first(where: \.isFrameRate)
        // The EDL adapter gives a track a range as long as its clips, from minus its record time.
        if case .track = content, start < 0, duration == whole {
            (recordTime, start) = (-start, 0)
        }
        try readEffects()
    }

    private static func content(of reader: JSONReader, locator: OTIOLocator) throws -> Content {
        switch try reader.schema() {
        case "Clip":
            return .clip(try OTIOMedia(of: reader, locator: locator))
        case "Gap", "Filler":
            return .gap
        case "Track", "Sequence":
            let isSound = try reader["kind"]?.string().lowercased() == "audio"
            return .track(try children(of: reader, locator: locator), isSound: isSound)
        case "Stack":
            return .stack(aligned(try children(of: reader, locator: locator)))
        case let other:
            throw reader.error(
                .invalidValue, "this must be a clip, a gap, a track or a stack, not \(other.quoted)"
            )
        }
    }

    /// The tracks of an EDL, each as far from the film's start as it is from the first event.
    private static func aligned(_ tracks: [OTIOItem]) -> [OTIOItem] {
        let first = tracks.filter { $0.duration > 0 }.map { $0.recordTime ?? 0 }.min() ?? 0
        return tracks.map { track in
            guard let delay = track.recordTime.map({ $0 - first }), delay > 0 else { return track }
            var track = track
            (track.start, track.duration) = (-delay, track.duration + delay)
            return track
        }
    }

    private static func children(of reader: JSONReader, locator: OTIOLocator) throws -> [OTIOItem] {
        var items: [OTIOItem] = []
        var join: Join?
        for child in try reader["children"]?.items() ?? [] {
            guard try child.schema() == "Transition" else {
                var item = try OTIOItem(child, locator: locator)
                (item.lead, join) = (join, nil)
                items.append(item)
                continue
            }
            guard try child["enabled"]?.truth() ?? true else { continue }
            guard join == nil else {
                throw child.error(.invalidValue, "two transitions cannot follow each other")
            }
            join = try Join(child)
            if let last = items.indices.last { items[last].tail = join }
        }
        return items
    }

    private mutating func readEffects() throws {
        for effect in try reader["effects"]?.items() ?? []
        where try effect["enabled"]?.truth() ?? true {
            switch try effect.schema() {
            case "FreezeFrame":
                speed = 0
            case "LinearTimeWarp":
                guard let scalar = effect["time_scalar"] else { continue }
                let value = try scalar.number()
                guard abs(value) <= 1e4,
                    let exact = Rational(simplest: value) ?? Rational(rounding: value)
                else { throw scalar.mismatch("a speed, such as 0.5") }
                speed = speed * exact
            default:
                foreignEffects.append(effect)
            }
        }
    }
}

extension Rational {
    /// Whether it can be a frame rate. Sample rates cannot, nor can 1, which empty times have.
    var isFrameRate: Bool { self > 1 && self <= Limits.frameRate }
}

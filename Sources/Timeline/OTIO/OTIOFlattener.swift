import FoundationEssentials
import HalationCore
import HalationJSON

/// Walks nested tracks and stacks, and lists the clips in them from the bottom up.
struct OTIOFlattener {
    let fps: Rational
    let keys: TimelineReader
    var losses: OTIOLosses
    private(set) var pieces: [OTIOPiece] = []
    private var lastLane = 0

    private static let speeds: ClosedRange<Rational> = 0.1...16
    private static let stillExtensions = "png jpg jpeg tif tiff webp bmp exr dpx".split(
        separator: " ")

    init(fps: Rational, keys: TimelineReader, losses: OTIOLosses) {
        self.fps = fps
        self.keys = keys
        self.losses = losses
    }

    /// Adds an item that starts at `cut` in the time of its parent, whose window is `parent`.
    mutating func add(
        _ item: OTIOItem, at cut: Time = 0, in parent: OTIOWindow, lane: Int = 0,
        isSound: Bool = false
    ) throws {
        // Halation writes a main clip that only sounds as a disabled one, which holds its place.
        let holdsPlace = item.reader.ownKeys?["video"]?.json == .truth(false) && !isSound
        guard item.isEnabled || holdsPlace, let window = parent.entering(item, at: cut) else {
            return
        }
        try noteExtras(of: item)
        switch item.content {
        case .gap:
            break
        case .clip(let media):
            try add(item, media: media, in: window, lane: lane, isSound: isSound)
        case .track(let children, let isSoundTrack):
            var cut: Time = 0
            for child in children {
                try add(child, at: cut, in: window, lane: lane, isSound: isSound || isSoundTrack)
                cut += child.duration
            }
        case .stack(let children):
            if let cuts = item.reader["metadata"]?[OTIOItem.cutsKey] {
                guard try cuts.string() != item.cuts else {
                    return try add(item, media: .film, in: window, lane: lane, isSound: isSound)
                }
                let message =
                    "nested films that were edited inside lose their own effects and places"
                try note(.unknownKey, message, item.reader)
            }
            // The lowest child that shows anything goes on in its parent's lane.
            var lane = lane
            for child in children {
                let count = pieces.count
                try add(child, in: window, lane: lane, isSound: isSound)
                guard pieces[count...].contains(where: { $0.isSound == isSound }) else { continue }
                lastLane += 1
                lane = lastLane
            }
        }
    }

    private mutating func noteExtras(of item: OTIOItem) throws {
        for effect in item.foreignEffects {
            let names = try ["effect_name", "name", "OTIO_SCHEMA"].compactMap {
                try effect[$0]?.string()
            }
            losses.add(
                .unknownEffect, "other editors' effects are left out",
                name: names.first { !$0.isEmpty } ?? "", place: effect.place)
        }
        if let grade = item.reader["metadata"]?["cdl"] {
            losses.add(
                .unknownEffect, "other editors' effects are left out", name: "ASC CDL",
                place: grade.place)
        }
        // Those of the whole timeline are its chapters. Others are an editor's notes.
        for marker in try item.reader["markers"]?.items() ?? [] where item.reader.place != "tracks"
        {
            try note(.unknownKey, "markers on clips and tracks are left out", marker)
        }
    }

    private mutating func add(
        _ item: OTIOItem, media: OTIOMedia, in whole: OTIOWindow, lane: Int, isSound: Bool
    ) throws {
        guard var clip = try clip(for: item, media: media) else { return }
        let window = try trimmed(whole, to: media, of: clip, in: item)
        guard let window, case let frames = frames(window.film), !frames.isEmpty else { return }
        var pace: Rational = 1
        if case .sequence(_, let rate?, _) = media.content { pace = rate / fps }
        var start = window.earliest - (media.available?.start.seconds ?? 0)
        if isSound, window.speed > 0 {
            // A layer starts on a frame. Sound that starts between two stays in step all the same.
            start += (Rational(frames.lowerBound) / fps - window.film.lowerBound) * window.speed
        }
        start = max(start * pace, 0)
        // What is no simple count of frames or samples is kept to the microsecond, as if typed.
        if start.denominator > 1_000_000 { start = Time(rounding: start.seconds) ?? start }
        if !clip.loop { (clip.in, clip.origin) = (start, origin(of: media, in: item)) }
        clip.reverse = window.speed < 0
        clip.speed = window.speed.magnitude * pace
        if clip.speed != 0, !Self.speeds.contains(clip.speed) {
            clip.speed = clip.speed.clamped(to: Self.speeds)
            try note(.invalidValue, "speeds are held to between 0.1 and 16", item.reader)
        }
        let fades = [window.lead, window.tail].map { end in
            end.map { self.frames($0.film).clamped(to: frames).count } ?? 0
        }
        pieces.append(
            OTIOPiece(
                clip: clip, frames: frames, fade: (fades[0], fades[1]),
                transition: try window.lead.map { try transition($0.join.reader) },
                joins: (window.lead?.join.reader.place, window.tail?.join.reader.place), lane: lane,
                isSound: isSound, isOwn: item.reader.ownKeys != nil))
    }

    /// What a clip's times count from, where the file does not say how that lies in its media.
    private func origin(of media: OTIOMedia, in item: OTIOItem) -> MediaOrigin? {
        switch media.content {
        case .sequence(_, _, let first?):
            return .picture(first, rate: fps)
        case .file(let url) where media.available == nil && item.reader.ownKeys == nil:
            return url.isSubtitles || url.isTimeline ? nil : .timecode(rate: item.rate ?? fps)
        default:
            return nil
        }
    }

    /// A clip of the media with no times yet, or nil if Halation cannot show it.
    private mutating func clip(for item: OTIOItem, media: OTIOMedia) throws -> Clip? {
        let own = item.reader.ownKeys
        var clip = try own.map(keys.clip) ?? Clip()
        switch media.content {
        case .file(let url), .sequence(let url, _, _):
            (clip.source, clip.color, clip.text) = (url, nil, nil)
            // A clip on a video track is silent. Its sound is another clip, on an audio track.
            clip.audio = try own?["audio"]?.truth() ?? false
        case .film:
            clip.audio = try own?["audio"]?.truth() ?? false
        case .color(let color):
            (clip.color, clip.text) = (color, nil)
        case .unusable where clip.text != nil || clip.adjustment:
            break
        case .unusable(let kind):
            let message = "generators, and image sequences that skip numbers, leave gaps"
            losses.add(.unsupportedMedia, message, name: kind, place: item.reader.place)
            return nil
        case .missing:
            try note(.unreadableFile, "clips that name no media leave gaps", item.reader)
            return nil
        }
        return clip
    }

    /// The part of a clip's window for which there is media. A clip that ran out would be
    /// shorter than its place, and move all that follow it.
    private mutating func trimmed(
        _ window: OTIOWindow, to media: OTIOMedia, of clip: Clip, in item: OTIOItem
    ) throws -> OTIOWindow? {
        guard let source = clip.source, !clip.loop else { return window }
        if case .file = media.content,
            Self.stillExtensions.contains(source.pathExtension.lowercased()[...])
        {
            return window
        }
        let first = media.available?.start.seconds ?? 0
        let known = media.available?.seconds.unless(first..<first)
        let trimmed = window.narrowed(to: known ?? first..<first + 1e9)
        if trimmed.map({ frames($0.film) }) ?? 0..<0 != frames(window.film) {
            let message = "clips that run out of media leave gaps, or get shorter transitions"
            try note(.pastEnd, message, item.reader)
        }
        return trimmed
    }

    private mutating func transition(_ reader: JSONReader) throws -> Transition {
        if let own = reader.ownKeys { return try keys.transition(own) }
        if try reader["transition_type"]?.string() != "SMPTE_Dissolve" {
            try note(.unknownEffect, "other editors' transitions become dissolves", reader)
        }
        return Transition("dissolve")
    }

    /// Both ends are rounded, and not the length, so that no error adds up along a track.
    private func frames(_ range: Range<Time>) -> Range<Int> {
        (range.lowerBound * fps).rounded..<(range.upperBound * fps).rounded
    }

    private mutating func note(
        _ code: HalationError.Code, _ message: String, _ reader: JSONReader
    ) throws {
        losses.add(code, message, name: try reader["name"]?.string() ?? "", place: reader.place)
    }
}

import FoundationEssentials
import HalationCore
import HalationJSON

/// Writes a timeline that has been laid out to the frame as OpenTimelineIO.
package struct OTIOWriter {
    /// One film of the composition.
    package struct Film {
        let fps: Rational
        let folder: URL
        let mainCount: Int
        /// Its main clips and then its layers, which are made only once they are written.
        let entries: () -> [Entry]

        package init(fps: Rational, folder: URL, mainCount: Int, entries: @escaping () -> [Entry]) {
            (self.fps, self.folder, self.mainCount, self.entries) = (
                fps, folder, mainCount, entries
            )
        }
    }

    /// A clip, and what composing has found out about it.
    package struct Entry {
        var clip: Clip
        let place: String
        var frames: Range<Int>
        let source: SourceInfo?
        let film: Film?
        let shows: Bool
        let sounds: Bool

        package init(
            _ clip: Clip, place: String, frames: Range<Int>, source: SourceInfo?, film: Film?,
            shows: Bool, sounds: Bool
        ) {
            (self.clip, self.place, self.frames) = (clip, place, frames)
            (self.source, self.film, self.shows, self.sounds) = (source, film, shows, sounds)
        }
    }

    private let timeline: Timeline
    private let target: URL?
    /// These two are those of the film that is being written.
    private var fps: Rational = 1
    private var keys: TimelineWriter
    private var losses = OTIOLosses()
    private var entryCount = 0

    /// The keys that mean nothing to the look or the sound, or that a generator or a stack carries.
    private static let harmlessKeys = [
        "id", "attach", "metadata", "video", "audio", "color", "source", "timeline",
    ]

    /// Paths among Halation's own keys are to count from `folder`.
    package init(_ timeline: Timeline, folder: URL?) {
        self.timeline = timeline
        target = folder
        keys = TimelineWriter(source: timeline.baseFolder, target: folder)
    }

    /// What other programs will not make of the text.
    package var warnings: [HalationError] { losses.warnings }

    package mutating func text(of film: Film) -> String {
        let tracks = tracks(of: film, areSound: [false, true])
        if !timeline.output.effects.isEmpty { noteForeign("output.effects", place: "output") }
        let own = JSON([
            "$schema": timeline.schema, "output": keys.json(timeline.output),
            "metadata": timeline.metadata,
        ])
        let markers = timeline.chapters.map { chapter in
            JSON([
                "OTIO_SCHEMA": "Marker.2", "name": chapter.title, "color": "GREEN",
                "marked_range": OTIORange(start: chapter.at, duration: 0, rate: film.fps),
            ])
        }
        return JSON([
            "OTIO_SCHEMA": "Timeline.1", "name": timeline.title ?? "",
            "metadata": JSON(["halation": own]), "global_start_time": OTIOTime(0, rate: film.fps),
            "tracks": JSON([
                "OTIO_SCHEMA": "Stack.1", "name": "tracks", "markers": markers, "children": tracks,
            ]),
        ]).text()
    }

    private mutating func tracks(of film: Film, areSound kinds: [Bool]) -> [JSON] {
        let outer = (fps, keys)
        defer { (fps, keys) = outer }
        (fps, keys) = (film.fps, TimelineWriter(source: film.folder, target: target))
        let entries = film.entries()
        entryCount += entries.count
        let main = Array(entries[..<film.mainCount])
        let layers = entries[film.mainCount...].map { cutAtStart($0) }
        return kinds.flatMap { isSound in
            let lanes =
                [main].filter { !isSound || $0.contains(where: \.sounds) }
                + Self.lanes(layers.filter { isSound ? $0.sounds : $0.shows })
            return lanes.enumerated().map { track($1, number: $0 + 1, isSound: isSound) }
        }
    }

    /// A layer without what lies before the film's start, where a track cannot reach.
    private mutating func cutAtStart(_ entry: Entry) -> Entry {
        guard entry.frames.lowerBound < 0 else { return entry }
        losses.add(
            .pastEnd, "layers are cut where the film starts, and their keyframes count from there",
            name: entry.place, place: entry.place)
        var (cut, clip) = (entry, entry.clip)
        if !clip.reverse, !clip.loop { clip.in += time(-entry.frames.lowerBound) * clip.speed }
        (cut.clip, cut.frames) = (clip, 0..<entry.frames.upperBound)
        return cut
    }

    /// Layers that follow each other share a track. Their order from the bottom up stays.
    private static func lanes(_ layers: [Entry]) -> [[Entry]] {
        layers.reduce(into: []) { lanes, layer in
            if let last = lanes.last?.last, last.frames.upperBound <= layer.frames.lowerBound {
                lanes[lanes.count - 1].append(layer)
            } else {
                lanes.append([layer])
            }
        }
    }

    /// Clips that overlap here meet at a cut there, in the middle of their transition.
    private mutating func track(_ entries: [Entry], number: Int, isSound: Bool) -> JSON {
        func overlap(before index: Int) -> (before: Int, after: Int) {
            guard index > 0, index < entries.count else { return (0, 0) }
            let count = max(
                entries[index - 1].frames.upperBound - entries[index].frames.lowerBound, 0)
            return (count / 2, count - count / 2)
        }
        var children: [JSON] = []
        var end = 0
        for (index, entry) in entries.enumerated() {
            let (lead, tail) = (overlap(before: index), overlap(before: index + 1))
            let start = entry.frames.lowerBound + lead.before
            if start > end { children.append(gap(frames: start - end)) }
            end = entry.frames.upperBound - tail.after
            if let transition = entry.clip.transition,
                !isSound || entry.sounds || entries[max(index - 1, 0)].sounds
            {
                children.append(json(transition, reach: lead, of: entry))
            }
            let isGap =
                isSound
                ? !entry.sounds
                : tail.after == 0
                    && entry.clip == Clip(color: .transparent, duration: entry.clip.duration)
            children.append(
                isGap ? gap(frames: end - start) : json(entry, at: start..<end, isSound: isSound))
        }
        return JSON([
            "OTIO_SCHEMA": "Track.1", "name": "\(isSound ? "A" : "V")\(number)",
            "kind": isSound ? "Audio" : "Video", "children": children,
        ])
    }

    private func gap(frames: Int) -> JSON {
        JSON([
            "OTIO_SCHEMA": "Gap.1", "name": "",
            "source_range": OTIORange(start: 0, duration: time(frames), rate: fps),
        ])
    }

    private mutating func json(
        _ transition: Transition, reach: (before: Int, after: Int), of entry: Entry
    ) -> JSON {
        let isDissolve = transition.name == "dissolve"
        if !isDissolve { noteForeign(transition.name, place: "\(entry.place).transition") }
        return JSON([
            "OTIO_SCHEMA": "Transition.1", "name": transition.name,
            "metadata": JSON(["halation": keys.json(transition)]),
            "transition_type": isDissolve ? "SMPTE_Dissolve" : "Custom_Transition",
            "in_offset": OTIOTime(time(reach.before), rate: fps),
            "out_offset": OTIOTime(time(reach.after), rate: fps),
        ])
    }

    /// The part of a clip that takes `frames` of its track.
    private mutating func json(_ entry: Entry, at frames: Range<Int>, isSound: Bool) -> JSON {
        let clip = entry.clip
        let skipped =
            clip.reverse
            ? entry.frames.upperBound - frames.upperBound
            : frames.lowerBound - entry.frames.lowerBound
        let speed = clip.reverse ? -clip.speed : clip.speed
        let kind = speed == 0 ? "FreezeFrame" : "LinearTimeWarp"
        let warp = JSON([
            "OTIO_SCHEMA": "\(kind).1", "name": "", "effect_name": kind,
            "time_scalar": speed.doubleValue,
        ])
        let name = clip.source?.lastPathComponent ?? clip.text ?? clip.color?.description
        let start = OTIOMedia.start(of: entry.source, at: clip.source) + clip.in
        let item = JSON([
            "name": name ?? clip.timeline?.title ?? "",
            "source_range": OTIORange(
                start: start + time(skipped) * clip.speed, duration: time(frames.count),
                rate: fps),
            "effects": speed == 1 ? [] : [warp], "enabled": isSound || entry.shows,
        ])
        let own = JSON(["halation": ownKeys(of: entry)])
        if let film = entry.film { return stack(of: film, as: item, keys: own, isSound: isSound) }
        return JSON([
            "OTIO_SCHEMA": "Clip.2", "metadata": own,
            "media_references": JSON([
                "DEFAULT_MEDIA": OTIOMedia.json(of: clip, source: entry.source, fps: fps)
            ]),
            "active_media_reference_key": "DEFAULT_MEDIA",
        ]) + item
    }

    /// A nested film. Its metadata lists its cuts, which tell whether an editor has changed it.
    private mutating func stack(of film: Film, as item: JSON, keys: JSON, isSound: Bool) -> JSON {
        // Each use of a film repeats all of it, and of all the films in it.
        let fits = entryCount <= 2 * Limits.clips
        if !fits {
            losses.add(.limitExceeded, "nested films are left empty", name: "", place: "clips")
        }
        let children = fits ? tracks(of: film, areSound: [isSound]) : []
        let stack = JSON(["OTIO_SCHEMA": "Stack.1", "children": children]) + item
        let locator = OTIOLocator(folder: film.folder)
        let cuts = (try? OTIOItem(JSONReader(json: stack), locator: locator))?.cuts
        return stack + JSON(["metadata": keys + JSON([OTIOItem.cutsKey: cuts])])
    }

    /// The clip's keys but for those that its place on a track tells, which an editor may change.
    private mutating func ownKeys(of entry: Entry) -> JSON {
        var clip = entry.clip
        if entry.film == nil { clip.source = nil }
        (clip.duration, clip.transition) = (nil, nil)
        (clip.speed, clip.reverse, clip.at, clip.video) = (1, false, 0, entry.shows)
        if !clip.loop { (clip.in, clip.out) = (0, nil) }
        guard case .object(var members) = keys.json(clip) else { return .null }
        for member in members where !Self.harmlessKeys.contains(member.key) {
            noteForeign(member.key, place: entry.place)
        }
        // With no sound to write, nothing else would tell that the clip is not muted.
        if clip.audio, !entry.sounds, entry.clip.source != nil || entry.film != nil {
            members.append(JSON.Member(key: "audio", value: .truth(true)))
        }
        return .object(members)
    }

    private mutating func noteForeign(_ name: String, place: String) {
        let message = "these are kept in metadata, which only Halation reads"
        losses.add(.unknownKey, message, name: name, place: place)
    }

    private func time(_ frames: Int) -> Time { Rational(frames) / fps }
}

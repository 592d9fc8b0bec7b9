import FoundationEssentials
import HalationCache
import HalationCore
import HalationEffects
import HalationJSON
import HalationTimeline

/// Hashes all that decides the pixels of a segment, but not its place in the film.
///
/// A clip counts by its JSON, less the keys that are known not to matter. So a key that is added to
/// the format counts without a change here.
package struct SegmentDigest {
    package enum FileUse {
        /// What a clip reads for some of its own frames, other than its effects.
        case picture(PlacedClip, PictureSource, Range<Int>)
        /// A file of the sound that an effect hears.
        case sound(URL)
    }

    package typealias Files = (FileUse) throws -> Digest

    /// What a clip, or a film's output, brings to every segment that it is in.
    private struct Look {
        let digest: Digest
        /// The second from which its keyframes and effects no longer change.
        let end: Double

        /// JSON has only eight bits of each of the `colors`.
        init(_ json: JSON, effects: [EffectDefinition], colors: [Color?] = [], end: Double = 0) {
            let exact = colors.map { $0?.components.json ?? .null }
            digest = Digest(
                list: [([json] + exact).json.text(isPretty: false)] + effects.map(\.digest))
            self.end = end
        }

        /// What stands still looks the same in any frame, and so when the clips under it move.
        func moment(_ frame: Int, of film: FilmNode) -> String {
            film.time(ofFrame: frame).seconds >= end ? "settled" : "\(frame)"
        }
    }

    private struct Stretch: Hashable {
        let film: ObjectIdentifier
        let frames: Range<Int>
    }

    private let root: FilmNode
    /// Of clips and of films.
    private var looks: [ObjectIdentifier: Look] = [:]
    /// What has been hashed of nested films for the segment at hand.
    private var stretches: [Stretch: Digest] = [:]

    /// The hash of each film's sound, and the files that this is made from.
    private var sounds: [ObjectIdentifier: (digest: Digest, files: Set<URL>)] = [:]

    private init(root: FilmNode) {
        self.root = root
    }

    /// The hash of all that decides an effect's input and its feedback, in all its frames.
    package static func digest(of effect: TemporalEffect, files: Files) throws -> Digest {
        var (digests, film) = (SegmentDigest(root: effect.film), effect.film)
        let own = effect.clip.flatMap { $0.clip.adjustment ? nil : $0 }
        let content =
            try own.map { try digests.digest(of: $0, in: film, during: $0.frames, files: files) }
            ?? digests.digest(of: 0..<film.frameCount, files: files)
        return Digest(list: [
            content, own == nil ? effect.clip?.place ?? "" : "", effect.index, effect.canvas.size,
            effect.canvas.pixelScale, effect.rootCanvas, "\(effect.color)", film.fps,
            film.shape.referenceSize,
        ])
    }

    package init(_ composition: Composition) {
        root = composition.picture
        looks[ObjectIdentifier(root)] = Self.look(of: root, output: composition.timeline.output)
    }

    /// The hash of some frames of one segment.
    package mutating func digest(of frames: Range<Int>, files: Files) throws -> Digest {
        stretches = [:]
        return try digest(of: frames, in: root, files: files)
    }

    private mutating func digest(
        of frames: Range<Int>, in film: FilmNode, files: Files
    ) throws -> Digest {
        let stretch = Stretch(film: ObjectIdentifier(film), frames: frames)
        if let known = stretches[stretch] { return known }
        let look = looks[stretch.film] ?? Self.look(of: film, output: film.timeline.output)
        looks[stretch.film] = look
        let read = film.reach(of: frames)
        var parts: [any CustomStringConvertible] = [
            look.digest, film.fps, film.shape.size, look.moment(frames.lowerBound, of: film),
            frames.moved(by: -read.lowerBound),
            try inputs(of: film.effects, in: film, during: read, of: film.frameCount, files: files),
        ]
        for segment in film.segments(in: read) {
            let frames = read.clamped(to: segment.frames)
            parts += [
                frames.count, try transition(of: segment, in: film, during: frames, files: files),
            ]
            for clip in (segment.clips + segment.layers).map({ film.clips[$0] })
            where clip.frames.overlaps(frames) {
                parts.append(try digest(of: clip, in: film, during: frames, files: files))
            }
        }
        let digest = Digest(list: parts)
        stretches[stretch] = digest
        return digest
    }

    /// What some effects and masks read beside their own picture. `count` is how many frames they
    /// last.
    private mutating func inputs(
        of effects: [BoundEffect], and masks: [BoundMask] = [], in film: FilmNode,
        during frames: Range<Int>, of count: Int, files: Files
    ) throws -> String {
        var parts: [any CustomStringConvertible] = []
        for input in effects.flatMap(\.sideInputs) + masks.compactMap(\.matte) {
            let clip = film.clip(of: input).flatMap { $0.frames.overlaps(frames) ? $0 : nil }
            parts.append(
                try clip.map { try digest(of: $0, in: film, during: frames, files: files) }?
                    .description ?? "")
        }
        if effects.contains(where: \.definition.file.readsDuration) { parts.append(count) }
        if effects.contains(where: \.hearsSound) {
            parts += [try sound(of: film, files: files), frames.lowerBound]
        }
        return parts.isEmpty ? "" : Digest(list: parts).description
    }

    private mutating func sound(of film: FilmNode, files: Files) throws -> Digest {
        if let known = sounds[ObjectIdentifier(film)] {
            // Each segment is to be told of its files.
            for url in known.files { _ = try files(.sound(url)) }
            return known.digest
        }
        var urls: Set<URL> = []
        let digest = try film.soundDigest {
            try files(.sound(urls.insert($0).memberAfterInsert)).description
        }
        sounds[ObjectIdentifier(film)] = (digest, urls)
        return digest
    }

    private mutating func transition(
        of segment: Segment, in film: FilmNode, during frames: Range<Int>, files: Files
    ) throws -> String {
        guard segment.clips.count == 2, case let next = film.clips[segment.clips[1]],
            let transition = next.transition
        else { return "" }
        var bare = Clip()
        bare.transition = next.clip.transition
        bare.transition?.name = ""
        let look = Look(bare.json, effects: [transition.effect.definition])
        let inputs = try inputs(
            of: [transition.effect], in: film, during: frames, of: transition.frameCount,
            files: files)
        let frame = frames.lowerBound - next.frames.lowerBound
        return "\(look.digest) \(transition.frameCount) \(frame) \(inputs)"
    }

    private mutating func digest(
        of placed: PlacedClip, in film: FilmNode, during frames: Range<Int>, files: Files
    ) throws -> Digest {
        let (shown, animation) = (frames.clamped(to: placed.frames), placed.animation)
        let read = animation.effects.reach(of: shown, within: placed.frames, at: film.fps)
        let own = read.moved(by: -placed.frames.lowerBound)
        let look =
            looks[ObjectIdentifier(placed)]
            ?? Self.look(of: placed, isMatte: film.namedLayers[placed.clip.id ?? ""] != nil)
        looks[ObjectIdentifier(placed)] = look
        var parts: [any CustomStringConvertible] = [
            look.digest, shown.lowerBound - frames.lowerBound, shown.count,
            shown.lowerBound - read.lowerBound, read.count,
            timing(of: placed, in: own, of: film, look: look),
            try inputs(
                of: animation.effects, and: animation.masks, in: film, during: read,
                of: placed.frames.count, files: files),
        ]
        if let source = placed.picture?.source {
            parts.append(try files(.picture(placed, source, own)))
        }
        if let nested = placed.picture?.film {
            let ends = placed.clock.extremes(in: own).map(nested.frame)
            parts.append(try digest(of: ends[0]..<ends[1] + 1, in: nested, files: files))
            // Footage anywhere in it decides this, also outside these frames.
            parts.append(nested.keepsShape(in: placed.clip.fit))
        }
        return Digest(list: parts)
    }

    private static func look(of film: FilmNode, output: Output) -> Look {
        var output = output
        (output.effects, output.metadata) = (output.effects.nameless, nil)
        (output.audioEffects, output.channels, output.timecode) = ([], .stereo, nil)
        return Look(
            output.json, effects: film.effects.map(\.definition), colors: [output.background],
            end: film.effects.end)
    }

    private static func look(of placed: PlacedClip, isMatte: Bool) -> Look {
        var clip = placed.clip
        // JSON has only eight bits of these too.
        let picked = (clip.mask + clip.effects.flatMap(\.mask)).map(\.color)
        // These are of its place, and of its sound.
        (clip.at, clip.attach, clip.transition, clip.metadata) = (0, nil, nil, nil)
        if !isMatte { clip.id = nil }
        (clip.volume, clip.duck, clip.audio, clip.audioTrack) = (1, 0, true, nil)
        (clip.channels, clip.pan, clip.audioEffects, clip.voice) = (nil, 0, [], false)
        (clip.audioLead, clip.audioTail, clip.language) = (0, 0, nil)
        // These count through `timing`, and only where they show.
        (clip.in, clip.out, clip.duration, clip.fadeIn, clip.fadeOut) = (0, nil, nil, 0, 0)
        // Files and films count by what they hold.
        (clip.source, clip.timeline, clip.inputLut) = (nil, nil, nil)
        clip.effects = clip.effects.nameless
        let (style, animation) = (clip.style, placed.animation)
        return Look(
            clip.json,
            effects: [animation.inputLut].compactMap(\.self) + animation.effects.map(\.definition),
            colors: [clip.color, style.color, style.outlineColor, style.shadowColor, style.box]
                + picked,
            end: animation.end)
    }

    /// Where some of a clip's own frames lie in it, as far as that shows.
    private func timing(
        of placed: PlacedClip, in frames: Range<Int>, of film: FilmNode, look: Look
    ) -> String {
        let fades = [
            (placed.clip.fadeIn, frames.lowerBound),
            (placed.clip.fadeOut, placed.frames.count - frames.upperBound),
        ].map { film.time(ofFrame: $1) < $0 ? "\($1) of \($0)" : "" }
        guard placed.picture?.film != nil || placed.picture?.source?.isStill == false else {
            return "\(fades) \(look.moment(frames.lowerBound, of: film))"
        }
        let clock = placed.clock
        let period =
            frames.upperBound > clock.period || placed.clip.retime == .blend ? clock.period : 0
        let times = [clock.start, clock.step, clock.tolerance].map(\.description)
        return "\(fades) \(frames.lowerBound) \(times) \(period)"
    }
}

extension FilmNode {
    /// The frames that its own effects and its adjustments read to make some others.
    fileprivate func reach(of frames: Range<Int>) -> Range<Int> {
        let whole = 0..<frameCount
        return temporalAdjustments.reduce(effects.reach(of: frames, within: whole, at: fps)) {
            frames, layer in
            guard layer.frames.overlaps(frames) else { return frames }
            let read = layer.animation.effects.reach(
                of: frames.clamped(to: layer.frames), within: layer.frames, at: fps)
            return
                (min(read.lowerBound, frames.lowerBound)..<max(read.upperBound, frames.upperBound))
                .clamped(to: whole)
        }
    }
}

extension SourceClock {
    /// The earliest and the latest cutoff of some frames.
    fileprivate func extremes(in frames: Range<Int>) -> [Time] {
        let wraps = frames.lowerBound / period != (frames.upperBound - 1) / period
        return (wraps ? [0, period - 1] : [frames.lowerBound, frames.upperBound - 1]).map(cutoff)
            .sorted()
    }
}

extension [Effect] {
    /// Those that are enabled, as their parameters alone.
    fileprivate var nameless: [Effect] {
        filter(\.enabled).map { effect in
            var effect = effect
            (effect.name, effect.metadata) = ("", nil)
            return effect
        }
    }
}

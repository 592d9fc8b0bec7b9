import HalationCache
import HalationCore
import HalationEffects
import HalationTimeline

/// Hashes all that decides the pixels of a segment, but not its place in the film.
///
/// A clip counts by its JSON, less the keys that are known not to matter. So a key that is added to
/// the format counts without a change here.
package struct SegmentNamer {
    /// What a clip, or the finished frame's effects, bring to every segment that they are in.
    private struct Look {
        let digest: Digest
        /// The time from which its keyframes and effects no longer change, if there is one.
        let settled: Time?

        /// JSON has only eight bits of each of the `colors`.
        init(_ json: JSON, effects: [EffectDefinition], colors: [Color?] = []) {
            let exact = colors.map { $0?.components.json ?? .null }
            digest = Digest(
                list: [([json] + exact).json.text(isPretty: false)] + effects.map(\.digest))
            settled = effects.contains(where: \.file.readsTime) ? nil : json.lastKeyframe
        }
    }

    private let composition: Composition
    private let output: Look
    private var looks: [Int: Look] = [:]

    package init(_ composition: Composition) {
        self.composition = composition
        var settings = composition.timeline.output
        (settings.effects, settings.metadata) = (settings.effects.nameless, nil)
        output = Look(
            settings.json, effects: composition.outputEffects.map(\.definition),
            colors: [settings.background])
    }

    /// The hash of some frames of one segment. `files` gives that of the files that a clip reads
    /// for some of its own frames, other than its effects.
    package mutating func digest(
        of frames: Range<Int>, files: (PlacedClip, Range<Int>) throws -> Digest
    ) rethrows -> Digest {
        let segment = composition.segment(atFrame: frames.lowerBound)
        var parts: [any CustomStringConvertible] = [
            frames.count, output.digest, moment(frames.lowerBound, settled: output.settled),
        ]
        if segment.clips.count == 2, case let next = composition.clips[segment.clips[1]],
            let transition = next.transition
        {
            var bare = Clip()
            bare.transition = next.clip.transition
            bare.transition?.name = ""
            parts += [Look(bare.json, effects: [transition.effect.definition]).digest]
            parts += [transition.frameCount, frames.lowerBound - next.frames.lowerBound]
        }
        for index in segment.clips + segment.layers {
            let placed = composition.clips[index]
            let shown = frames.clamped(to: placed.frames)
            guard placed.frames.overlaps(frames) else { continue }
            let first = shown.lowerBound - placed.frames.lowerBound
            let own = first..<first + shown.count
            let look = looks[index] ?? Self.look(of: placed)
            looks[index] = look
            parts += [look.digest, shown.lowerBound - frames.lowerBound, shown.count]
            parts += [timing(of: placed, in: own, settled: look.settled), try files(placed, own)]
        }
        return Digest(list: parts)
    }

    private static func look(of placed: PlacedClip) -> Look {
        var clip = placed.clip
        // These are of its place, and of its sound.
        (clip.id, clip.at, clip.attach, clip.transition, clip.metadata) = (nil, 0, nil, nil, nil)
        (clip.volume, clip.duck, clip.audio, clip.audioTrack) = (1, 0, true, nil)
        // These count through `timing`, and only where they show.
        (clip.in, clip.out, clip.duration, clip.fadeIn, clip.fadeOut) = (0, nil, nil, 0, 0)
        // Files count by what they hold.
        (clip.source, clip.inputLut, clip.effects) = (nil, nil, clip.effects.nameless)
        let (style, effects) = (clip.style, placed.looks.effects.map(\.definition))
        return Look(
            clip.json, effects: [placed.looks.inputLut].compactMap(\.self) + effects,
            colors: [clip.color, style.color, style.outlineColor, style.shadowColor, style.box])
    }

    /// Where some of a clip's own frames lie in it, as far as that shows.
    private func timing(of placed: PlacedClip, in frames: Range<Int>, settled: Time?) -> String {
        let fades = [
            (placed.clip.fadeIn, frames.lowerBound),
            (placed.clip.fadeOut, placed.frames.count - frames.upperBound),
        ].map { composition.time(ofFrame: $1) < $0 ? "\($1) of \($0)" : "" }
        switch placed.picture {
        case .still, .color, .title, .nothing:
            return "\(fades) \(moment(frames.lowerBound, settled: settled))"
        case .video, .subtitles:
            let clock = placed.clock
            let period = frames.upperBound > clock.period ? clock.period : 0
            let times = [clock.start, clock.step, clock.tolerance].map(\.description)
            return "\(fades) \(frames.lowerBound) \(times) \(period)"
        }
    }

    /// What stands still looks the same in any frame, and so when the clips under it move.
    private func moment(_ frame: Int, settled: Time?) -> String {
        settled.map { composition.time(ofFrame: frame) >= $0 } == true ? "settled" : "\(frame)"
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

extension JSON {
    /// The time of the latest keyframe anywhere in it, and 0 if it has none.
    fileprivate var lastKeyframe: Time {
        switch self {
        case .array(let items):
            return items.map(\.lastKeyframe).max() ?? 0
        case .object(let members):
            return members.map { member in
                switch (member.key, member.value) {
                case ("at", .number(let text)), ("at", .string(let text)):
                    Time(text) ?? Limits.duration
                default: member.value.lastKeyframe
                }
            }.max() ?? 0
        default:
            return 0
        }
    }
}

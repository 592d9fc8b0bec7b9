import FoundationEssentials
import HalationCore
import HalationEffects
import HalationTimeline

/// Lays one timeline out: gives each clip its frames, one after another, and then each layer.
struct FilmComposer {
    /// Where a timeline was written.
    struct Origin {
        var fileName: String?
        var folder: URL
        /// Finds effects from there.
        var library: EffectLibrary
        /// What stands before its key paths, if it is inline.
        var prefix = ""
        /// How many films it lies in.
        var depth = 0
    }

    let shape: OutputShape
    let origin: Origin
    let composer: Composer
    private let timeline: Timeline
    private var placed: [PlacedClip] = []
    private var starts: [String: Int] = [:]
    private var frameCount = 0
    /// The sources whose default sound has been played.
    private var heard: Set<URL> = []

    init(_ timeline: Timeline, shape: OutputShape, origin: Origin, composer: Composer) {
        self.timeline = timeline
        self.shape = shape
        self.origin = origin
        self.composer = composer
    }

    private var library: EffectLibrary { origin.library }

    /// What a media file holds that the timeline names.
    func info(of url: URL) -> SourceInfo? { composer.info(of: url) ?? library.videos[url] }

    consuming func compose() throws -> FilmNode {
        guard !timeline.clips.isEmpty else {
            throw invalid("a timeline needs at least one clip", origin.prefix + "clips")
        }
        timeline.warnings.forEach(warn)
        for (index, clip) in timeline.clips.enumerated() {
            try addMain(clip, place: "\(origin.prefix)clips[\(index)]")
        }
        for (index, clip) in timeline.layers.enumerated() {
            try addLayer(clip, place: "\(origin.prefix)layers[\(index)]")
        }
        let load = try FilmNode.Load(placed, mainCount: timeline.clips.count, fps: shape.fps)
        let effects = try BoundEffect.chain(
            timeline.output.effects, library: library, place: origin.prefix + "output.effects",
            maker: clipMaker(during: 0..<frameCount))
        var references = LayerReferences(
            timeline.layers, placed: placed.dropFirst(timeline.clips.count))
        try references.check(placed.flatMap(\.sideInputs) + effects.flatMap(\.sideInputs))
        let soundEffects = try SoundEffect.chain(
            timeline.output.audioEffects, place: origin.prefix + "output.audioEffects")
        return FilmNode(
            timeline, fileName: origin.fileName, folder: origin.folder, shape: shape, clips: placed,
            effects: effects, soundEffects: soundEffects, load: load)
    }

    private mutating func addMain(_ clip: Clip, place: String) throws {
        for (key, isSet) in [
            ("at", clip.at != 0), ("attach", clip.attach != nil), ("duck", clip.duck != 0),
            ("voice", clip.voice), ("adjustment", clip.adjustment),
        ] where isSet {
            throw invalid("only a layer has \"\(key)\"", "\(place).\(key)")
        }
        let transition = try clip.transition.map { try bind($0, place: "\(place).transition") }
        let overlap = transition?.1 ?? 0
        let added = try make(
            clip, place: place, start: frameCount - overlap, room: nil, transition: transition)
        if let before = placed.last, transition != nil {
            let room = min(
                before.frames.count - (before.transition?.frameCount ?? 0), added.frames.count)
            guard overlap <= room else {
                throw invalid(
                    "it lasts \(seconds(overlap)), but \(before.name) and \(added.name) leave "
                        + "room for \(seconds(room)). Give it a shorter duration.",
                    "\(place).transition")
            }
        }
        if let id = clip.id, starts.updateValue(added.frames.lowerBound, forKey: id) != nil {
            throw invalid("another clip already has the id \(id.quoted)", "\(place).id")
        }
        placed.append(added)
        frameCount = added.frames.upperBound
        guard Rational(frameCount) / shape.fps <= Limits.duration else {
            throw HalationError(
                .limitExceeded, "the film lasts longer than the limit of 24 hours", place: place)
        }
    }

    private func bind(_ transition: Transition, place: String) throws -> (BoundEffect, Int) {
        guard !placed.isEmpty else {
            throw invalid("the first clip has none before it. Use \"fadeIn\".", place)
        }
        try transition.duration.seconds.checked(
            within: 1e-6...Limits.duration.seconds, place: "\(place).duration")
        let overlap = max((transition.duration * shape.fps).rounded, 1)
        let effect = try BoundEffect(
            transition.name, params: transition.params, isTransition: true, library: library,
            place: place, maker: clipMaker(during: frameCount - overlap..<frameCount))
        return (effect, overlap)
    }

    private mutating func addLayer(_ clip: Clip, place: String) throws {
        guard clip.transition == nil else {
            throw invalid(
                "only a main clip has a transition. Use \"fadeIn\".", "\(place).transition")
        }
        for (key, isSet) in [
            ("audioLead", clip.audioLead != 0), ("audioTail", clip.audioTail != 0),
        ] where isSet {
            throw invalid("only a main clip has \"\(key)\"", "\(place).\(key)")
        }
        guard !clip.voice || clip.duck == 0 else {
            throw invalid("a voice does not duck: other layers duck under it", "\(place).duck")
        }
        var base = clip.at < 0 ? frameCount : 0
        if let id = clip.attach {
            guard let start = starts[id] else {
                throw invalid(
                    "no main clip has the id \(id.quoted)."
                        + id.suggestion(among: starts.keys.sorted()),
                    "\(place).attach")
            }
            base = start
        }
        try clip.at.seconds.checked(
            within: -Limits.duration.seconds...Limits.duration.seconds, place: "\(place).at")
        let start = base + (clip.at * shape.fps).rounded
        let added = try make(
            clip, place: place, start: start, room: max(frameCount - start, 1), transition: nil)
        guard added.frames.overlaps(0..<frameCount) else {
            let message =
                "the layer is left out: it lies outside the film, which ends at "
                + "\(seconds(frameCount))"
            warn(HalationError(.pastEnd, message, place: "\(place).at"))
            return
        }
        placed.append(added)
    }

    private mutating func make(
        _ written: Clip, place: String, start: Int, room: Int?, transition: (BoundEffect, Int)?
    ) throws -> PlacedClip {
        var clip = written
        if !clip.speedKeyframes.isEmpty { clip.speed = 1 }
        let content = try PlacedClip.Content(clip, at: place, in: self)
        let timing = try ClipTiming(
            clip, place: place, end: content.film?.duration ?? content.media?.info.duration,
            sourceRate: content.film?.fps ?? content.media?.info.video?.fps, fps: shape.fps,
            room: room)
        timing.warning.map(warn)
        if clip.audio, clip.audioTrack == nil, clip.channels == nil, clip.speed != 0,
            let media = content.media,
            heard.insert(media.url).inserted
        {
            media.info.soundWarnings.forEach(warn)
        }
        let frames = start..<start + min(timing.frameCount, room ?? 1 << 40)
        let animation = try ClipAnimation(
            clip, playsMedia: content.media != nil, library: library, place: place,
            maker: clipMaker(for: clip, frames: frames, clock: timing.clock))
        return PlacedClip(
            clip, place: place, content: content, frames: frames, clock: timing.clock,
            animation: animation, transition: transition)
    }

    /// For what plays no source of its own, as a transition does.
    private func clipMaker(during frames: Range<Int>) -> SideInput.ClipMaker {
        let clock = SourceClock(
            start: 0, step: 1 / shape.fps, tolerance: 0.5 / shape.fps, period: frames.count)
        return clipMaker(for: Clip(), frames: frames, clock: clock)
    }

    private func clipMaker(
        for owner: Clip, frames: Range<Int>, clock: SourceClock
    ) -> SideInput.ClipMaker {
        { [self] url, start, place in
            let noun = place.hasSuffix(".matte") ? "matte" : "picture"
            guard let info = info(of: url), let video = info.video, start ?? 0 >= 0 else {
                throw invalid("a \(noun) is a still or a video, from a time of 0 or more", place)
            }
            if video.fps != nil, let end = info.duration, start ?? owner.in >= end {
                throw invalid("the \(noun) ends at \(end.inWords), before it would start", place)
            }
            try start?.seconds.checked(within: ClipTiming.sourceTimes, place: place)
            var (clip, clock) = (Clip(source: url), clock)
            (clip.audio, clip.speedKeyframes) = (false, owner.speedKeyframes)
            clock.start += start.map { $0 - owner.in } ?? 0
            let animation = try ClipAnimation(
                clip, playsMedia: true, library: library, place: place,
                maker: clipMaker(during: frames))
            return PlacedClip(
                clip, place: place, content: try PlacedClip.Content(clip, at: place, in: self),
                frames: frames, clock: clock, animation: animation, transition: nil)
        }
    }

    private func warn(_ warning: HalationError) {
        composer.warnings.append(warning.located(file: origin.fileName))
    }

    private func seconds(_ frames: Int) -> String { (Rational(frames) / shape.fps).inWords }

    private func invalid(_ message: String, _ place: String) -> HalationError {
        HalationError(.invalidValue, message, place: place)
    }
}

import FoundationEssentials
import HalationCore
import HalationEffects
import HalationTimeline

extension Composition {
    /// Lays a timeline out, given what each of its `mediaSources` holds.
    package init(
        _ timeline: Timeline, sources: [URL: SourceInfo], library: EffectLibrary,
        resolution: Resolution? = nil
    ) throws {
        self = try locating(file: timeline.fileName) {
            let pictures = timeline.pictures(among: sources)
            let shape = try OutputShape(timeline.output, pictures: pictures, resolution: resolution)
            var composer = Composer(
                timeline: timeline, sources: sources, library: library, shape: shape)
            return try composer.compose()
        }
    }
}

/// Gives each clip its frames, one after another, and then each layer.
private struct Composer {
    let timeline: Timeline
    let sources: [URL: SourceInfo]
    let library: EffectLibrary
    let shape: OutputShape
    var placed: [PlacedClip] = []
    var starts: [String: Int] = [:]
    var warnings: [HalationError] = []
    var frameCount = 0

    mutating func compose() throws -> Composition {
        guard !timeline.clips.isEmpty else {
            throw invalid("a timeline needs at least one clip", "clips")
        }
        warnings = timeline.warnings
        warnings += sources.values.flatMap(\.warnings).sorted { $0.description < $1.description }
        for (index, clip) in timeline.clips.enumerated() {
            try addMain(clip, place: "clips[\(index)]")
        }
        for (index, clip) in timeline.layers.enumerated() {
            try addLayer(clip, place: "layers[\(index)]")
        }
        try checkLayerCount()
        let effects = try BoundEffect.chain(
            timeline.output.effects, library: library, place: "output.effects")
        var resolved = timeline
        resolved.output.size = Resolution(shape.size)
        resolved.output.referenceSize = shape.referenceSize.unless(shape.size)
        resolved.output.fps = shape.fps
        return Composition(
            timeline: resolved, size: shape.size, fps: shape.fps, frameCount: frameCount,
            warnings: (warnings + library.warnings).map {
                $0.located(file: timeline.fileName)
            },
            clips: placed,
            segments: Segment.split(placed, mainCount: timeline.clips.count, fps: shape.fps),
            outputEffects: effects,
            pixelScale: Double(shape.size.shorterSide) / Double(shape.referenceSize.shorterSide),
            inputs: Array(
                Set(
                    (timeline.clips + timeline.layers).compactMap(\.source)
                        + library.inputs + [timeline.file].compactMap(\.self))))
    }

    private mutating func addMain(_ clip: Clip, place: String) throws {
        for (key, isSet) in [
            ("at", clip.at != 0), ("attach", clip.attach != nil), ("duck", clip.duck != 0),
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
        let effect = try BoundEffect(
            transition.name, params: transition.params, isTransition: true, library: library,
            place: place)
        return (effect, max((transition.duration * shape.fps).rounded, 1))
    }

    private mutating func addLayer(_ clip: Clip, place: String) throws {
        guard clip.transition == nil else {
            throw invalid(
                "only a main clip has a transition. Use \"fadeIn\".", "\(place).transition")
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
            warnings.append(HalationError(.pastEnd, message, place: "\(place).at"))
            return
        }
        placed.append(added)
    }

    private mutating func make(
        _ clip: Clip, place: String, start: Int, room: Int?, transition: (BoundEffect, Int)?
    ) throws -> PlacedClip {
        guard [clip.source != nil, clip.color != nil, clip.text != nil].count(where: \.self) == 1
        else {
            throw invalid("a clip has exactly one of \"source\", \"color\" and \"text\"", place)
        }
        let source = clip.source.flatMap { url in
            sources[url].map { PlacedClip.Source(url: url, info: $0) }
        }
        if let track = clip.audioTrack, case let count = source?.info.audioTracks.count ?? 0,
            !(0..<count).contains(track)
        {
            throw invalid(
                "there is no track \(track): the source has \(count), counted from 0",
                "\(place).audioTrack")
        }
        let timing = try ClipTiming(
            clip, place: place, end: source?.info.duration, sourceRate: source?.info.video?.fps,
            fps: shape.fps, room: room)
        if let warning = timing.warning { warnings.append(warning) }
        return PlacedClip(
            clip, place: place, picture: picture(of: clip, video: source?.info.video),
            source: source,
            frames: start..<start + min(timing.frameCount, room ?? 1 << 40), clock: timing.clock,
            looks: try Looks(clip, library: library, place: place), transition: transition)
    }

    private func picture(of clip: Clip, video: VideoInfo?) -> PlacedClip.Picture {
        guard clip.video else { return .nothing }
        if let color = clip.color { return .color(color) }
        if let text = clip.text { return .title(text) }
        if let url = clip.source, url.isSubtitles { return .subtitles(url) }
        return video.map { $0.fps == nil ? .still($0) : .video($0) } ?? .nothing
    }

    private func checkLayerCount() throws {
        let layers = placed.dropFirst(timeline.clips.count)
        let shown = layers.filter { if case .nothing = $0.picture { false } else { true } }
        try check(shown, atMost: Limits.layersAtOnce, verb: "show")
        let heard = layers.filter { $0.clip.audio && $0.source?.info.audioTracks.isEmpty == false }
        try check(heard, atMost: Limits.soundsAtOnce, verb: "sound")
    }

    private func check(_ layers: [PlacedClip], atMost limit: Int, verb: String) throws {
        let changes = layers.flatMap {
            [($0.frames.lowerBound, 1, $0), ($0.frames.upperBound, -1, $0)]
        }
        var count = 0
        for (frame, change, layer) in changes.sorted(by: { ($0.0, $0.1) < ($1.0, $1.1) }) {
            count += change
            guard count <= limit else {
                throw HalationError(
                    .limitExceeded,
                    "more than the limit of \(limit) layers \(verb) at \(seconds(frame))",
                    place: layer.place)
            }
        }
    }

    private func seconds(_ frames: Int) -> String { (Rational(frames) / shape.fps).inWords }

    private func invalid(_ message: String, _ place: String) -> HalationError {
        HalationError(.invalidValue, message, place: place)
    }
}

import FoundationEssentials
import HalationCore
import HalationEffects
import HalationJSON
import HalationTimeline

extension Composition {
    /// Lays a timeline out, given what each of its media files holds.
    package init(
        _ timelines: NestedTimelines, sources: [URL: SourceInfo], library: EffectLibrary,
        resolution: Resolution? = nil
    ) throws {
        let timelines = try timelines.conformed { sources[$0] }
        let composer = Composer(timelines: timelines, sources: sources, library: library)
        let root = try composer.root(at: resolution)
        let shape = root.shape
        timeline = timelines.root
        timeline.output.size = Resolution(shape.size)
        timeline.output.referenceSize = shape.referenceSize.unless(shape.size)
        timeline.output.fps = shape.fps
        (size, fps, frameCount) = (shape.size, shape.fps, root.frameCount)
        (picture, films) = (root, [root] + composer.nested.reversed())
        pixelScale = Double(shape.size.shorterSide) / Double(shape.referenceSize.shorterSide)
        color = ColorPipeline(
            timeline.output.color, sources: films.flatMap(\.clips).compactMap(\.light))
        timecode = try root.startTimecode()
        hasOwnShaders = library.definitions.contains(where: \.isOwnShader)
        let damage = sources.values.flatMap(\.warnings).sorted { $0.description < $1.description }
        warnings = (damage + composer.warnings + library.warnings).map {
            $0.located(file: timelines.root.fileName)
        }
        let named = films.flatMap { ($0.timeline.clips + $0.timeline.layers).compactMap(\.source) }
        let beside = films.flatMap(\.sideClips).compactMap(\.clip.source)
        inputs = Array(Set(named + beside + library.inputs + films.compactMap(\.timeline.file)))
    }
}

extension PlacedClip {
    /// The HDR metadata of its source, if it shows one in HDR.
    fileprivate var light: HDRMetadata? {
        if clip.sourceColor.camera != nil { return HDRMetadata() }
        guard let source = picture?.source, let color = source.expectedShape?.format.color,
            animation.inputLut == nil, color.transfer.isHDR || color.isCompanded
        else { return nil }
        return color.transfer == .pq ? source.video?.light : HDRMetadata()
    }
}

/// Makes the tree of a timeline and those in it. What several clips play is made once.
final class Composer {
    private struct FilmKey: Hashable {
        let url: URL
        let rate: Rational
    }

    let timelines: NestedTimelines
    private let sources: [URL: SourceInfo]
    let library: EffectLibrary
    var warnings: [HalationError] = []
    /// All films but the root, each after those in it.
    private(set) var nested: [FilmNode] = []
    private var films: [FilmKey: FilmNode] = [:]
    private var totals = (clips: 0, segments: 0)
    private var models: [URL: OutputShape.Model] = [:]
    private var pictureSources: Set<PictureSource> = []

    init(timelines: NestedTimelines, sources: [URL: SourceInfo], library: EffectLibrary) {
        self.timelines = timelines
        self.sources = sources
        self.library = library
    }

    func root(at resolution: Resolution?) throws -> FilmNode {
        let timeline = timelines.root
        return try locating(file: timeline.fileName) {
            guard Transfer.allCases.contains(timeline.output.color) else {
                throw HalationError(
                    .invalidValue, "a film is in sdr, hlg or pq, not \(timeline.output.color)",
                    place: "output.color")
            }
            let shape = try OutputShape(
                timeline.output, model: model(of: timeline), resolution: resolution, place: "output"
            )
            let origin = FilmComposer.Origin(
                fileName: timeline.fileName, folder: timeline.baseFolder, library: library)
            return try FilmComposer(timeline, shape: shape, origin: origin, composer: self)
                .compose()
        }
    }

    /// The film that a clip at `place` in another plays, if it plays one.
    func film(of clip: Clip, at place: String, in parent: FilmComposer) throws -> FilmNode? {
        guard let timeline = timelines.timeline(of: clip) else { return nil }
        let key = clip.source.map {
            FilmKey(url: $0, rate: timeline.output.fps ?? parent.shape.fps)
        }
        var origin = parent.origin
        origin.depth += 1
        origin.folder = timeline.folder ?? origin.folder
        origin.library = timeline.folder.map(library.moved) ?? origin.library
        origin.fileName = timeline.fileName ?? origin.fileName
        origin.prefix = timeline.fileName == nil ? "\(place).timeline." : ""
        let known = key.flatMap { films[$0] }
        try locating(place: place) {
            try Limits.check(nesting: origin.depth + (known?.load.levels ?? 0))
        }
        if let known { return known }
        let film = try locating(file: timeline.fileName) {
            let model = OutputShape.Model(size: model(of: timeline).size, fps: parent.shape.fps)
            let shape = try OutputShape(
                timeline.output, model: model, place: origin.prefix + "output")
            return try FilmComposer(timeline, shape: shape, origin: origin, composer: self)
                .compose()
        }
        try locating(place: place) { try count(film) }
        if let key { films[key] = film }
        nested.append(film)
        return film
    }

    /// Refuses more than memory is to hold. A file counts for each frame rate that it plays at.
    private func count(_ film: FilmNode) throws {
        totals = (totals.clips + film.clips.count, totals.segments + film.segments.count)
        try Limits.check(clipCount: totals.clips)
        guard totals.segments > Limits.nestedSegments else { return }
        throw HalationError(
            .limitExceeded,
            "the nested films are over the limit of \(Limits.nestedSegments) segments of up to "
                + "8 s. Shorten them to what is used.")
    }

    func info(of url: URL) -> SourceInfo? { sources[url] }

    /// The one source that stands for all with this content.
    func source(_ content: PictureSource.Content) -> PictureSource {
        pictureSources.insert(PictureSource(content)).memberAfterInsert
    }

    /// What a timeline's main clips say of its shape.
    private func model(of timeline: Timeline) -> OutputShape.Model {
        OutputShape.Model(among: timeline.clips.filter(\.video).compactMap(model))
    }

    private func model(of clip: Clip) -> OutputShape.Model? {
        guard let timeline = timelines.timeline(of: clip) else {
            let video = clip.source.flatMap { sources[$0]?.video }
            return video.map { OutputShape.Model(size: $0.size, fps: $0.fps) }
        }
        if let known = clip.source.flatMap({ models[$0] }) { return known }
        var model = model(of: timeline)
        // A shape that cannot be is refused when its film is composed.
        if let own = try? OutputShape(timeline.output, model: model, place: "") {
            if timeline.output.size != nil { model.size = own.size }
            if timeline.output.fps != nil { model.fps = own.fps }
        }
        if let url = clip.source { models[url] = model }
        return model
    }
}

import HalationCore
import HalationEffects
import HalationTimeline

extension Composition {
    /// The plan for one frame of the film.
    ///
    /// `sources` are the plan's source frames in order, each with the index of the clip that shows
    /// it. A visible clip that needs a frame and has none, such as subtitles between cues, is
    /// clear.
    package func plan(
        frame: Int, sources: [(clip: Int, shape: SourceShape)], format: FrameFormat
    ) throws -> FramePlan {
        var planner = FramePlanner(
            composition: self, frame: frame, sources: sources, format: format)
        return try planner.plan()
    }
}

/// Draws one frame as a recipe: background, main clip or transition, layers, output effects.
private struct FramePlanner {
    let composition: Composition
    let frame: Int
    let sources: [(clip: Int, shape: SourceShape)]
    let format: FrameFormat
    var builder: PlanBuilder

    init(
        composition: Composition, frame: Int, sources: [(clip: Int, shape: SourceShape)],
        format: FrameFormat
    ) {
        self.composition = composition
        self.frame = frame
        self.sources = sources
        self.format = format
        builder = PlanBuilder(format: format, sourceCount: sources.count)
    }

    private var canvas: Rectangle { Rectangle(composition.size) }

    mutating func plan() throws -> FramePlan {
        let visible = composition.visibleClips(atFrame: frame).filter { isDrawn($0) || isMain($0) }
        if visible.count == 1, isUntouched(visible[0]) { return PlanBuilder.untouched(format) }
        let main = visible.filter(isMain)
        let background = try background()
        var picture = try drawing(main[0], over: background)
        if main.count == 2, let transition = composition.clips[main[1]].transition {
            var moment = moment(since: composition.clips[main[1]].frames.lowerBound)
            moment.progress = (Double(moment.frame) + 0.5) / Double(transition.frameCount)
            let next = try drawing(main[1], over: background)
            picture = try builder.applying(
                transition.effect.use(at: moment.time), from: picture, to: next, at: moment)
            picture = try backed(picture, by: background)
        }
        for layer in visible.dropFirst(main.count) {
            picture = try drawing(layer, over: picture)
        }
        if !composition.outputEffects.isEmpty {
            picture = try applying(composition.outputEffects, to: picture, at: moment(since: 0))
            picture = try backed(picture, by: background)
        }
        return try builder.finish(picture)
    }

    private func isMain(_ index: Int) -> Bool { index < composition.timeline.clips.count }

    private func isDrawn(_ index: Int) -> Bool {
        let placed = composition.clips[index]
        if case .nothing = placed.picture { return false }
        return opacity(of: placed) > 0
            && (!placed.needsFrames || sources.contains { $0.clip == index })
    }

    private func moment(since start: Int) -> Moment {
        Moment(
            time: composition.time(ofFrame: frame - start).seconds, frame: frame - start,
            pixelScale: composition.pixelScale, frameRate: composition.fps.doubleValue)
    }

    /// A fade starts from nothing in a clip's first frame, and reaches nothing in its last.
    private func opacity(of placed: PlacedClip) -> Double {
        func fade(_ frames: Int, over length: Time) -> Double {
            length > 0 ? min((composition.time(ofFrame: frames) / length).doubleValue, 1) : 1
        }
        return placed.looks.opacity.value(at: moment(since: placed.frames.lowerBound).time).x
            * fade(frame - placed.frames.lowerBound, over: placed.clip.fadeIn)
            * fade(placed.frames.upperBound - 1 - frame, over: placed.clip.fadeOut)
    }

    /// An output with no alpha shows a transparent background as black.
    private mutating func background() throws -> Picture {
        var color = composition.timeline.output.background
        if !format.pixels.hasAlpha {
            color.components = SIMD4(color.components[SIMD3(0, 1, 2)] * color.alpha, 1)
        }
        return try builder.picture(of: color, size: composition.size, bounds: canvas)
    }

    /// Whatever a shader has left clear shows an opaque background.
    private mutating func backed(_ picture: Picture, by background: Picture) throws -> Picture {
        background.isOpaque
            ? try builder.compositing(picture, at: .zero, over: background) : picture
    }

    private mutating func applying(
        _ effects: [BoundEffect], to picture: Picture, at moment: Moment
    ) throws -> Picture {
        try effects.reduce(picture) {
            try builder.applying($1.use(at: moment.time), to: $0, at: moment)
        }
    }

    /// Whether the decoder's frame is the film's frame, but for how its chroma is packed.
    private func isUntouched(_ index: Int) -> Bool {
        let placed = composition.clips[index]
        guard composition.outputEffects.isEmpty, placed.looks.effects.isEmpty, isDrawn(index),
            opacity(of: placed) == 1, placed.clip.blend == .normal, sources.first?.clip == index,
            case (var view?, let shown, _) = view(of: index), view.inputLut == nil,
            view.orientation == .upright, placed.clip.crop == .zero, sources[0].shape.patch == nil,
            !view.format.pixels.hasAlpha || composition.timeline.output.background.alpha == 0
        else { return false }
        view.format.color.peak = format.color.peak
        view.format.pixels.isSemiPlanar = format.pixels.isSemiPlanar
        let placement = Placement(
            placed, shown: shown, in: composition.size,
            at: moment(since: placed.frames.lowerBound).time)
        return view.format == format && placement.area == Rectangle(format.size)
            && placement.rotation == 0
    }

    /// A clip's source frame, its displayed size, and the part of the clip that is not clear.
    private func view(of index: Int) -> (view: SourceView?, shown: SIMD2<Double>, inked: Rectangle)
    {
        let placed = composition.clips[index]
        let whole = Rectangle(origin: .zero, extent: .one)
        guard let position = sources.firstIndex(where: { $0.clip == index }) else {
            return (nil, canvas.extent, whole)
        }
        let (shape, crop) = (sources[position].shape, placed.clip.crop)
        let kept = Rectangle(origin: crop.lowHalf, extent: 1 - crop.lowHalf - crop.highHalf)
        var view = SourceView(index: position, format: shape.format)
        view.format.color = placed.clip.sourceColor.applied(to: shape.format.color)
        view.inputLut = placed.looks.inputLut
        guard let patch = shape.patch else {
            let video = placed.source?.info.video
            view.orientation = video?.orientation ?? .upright
            view.window = kept
            let shown = video?.displayedSize(of: shape.format.size, pixelAspect: shape.pixelAspect)
            return (view, (shown ?? shape.format.size).vector, whole)
        }
        let inked = Rectangle(
            origin: SIMD2(patch.origin) / patch.canvas.vector,
            extent: shape.format.size.vector / patch.canvas.vector)
        view.window = kept.relative(to: inked)
        // An effect may draw anywhere on the canvas.
        return (
            view, patch.canvas.vector,
            placed.looks.effects.isEmpty ? inked.relative(to: kept) : whole
        )
    }

    private mutating func drawing(_ index: Int, over below: Picture) throws -> Picture {
        guard isDrawn(index) else { return below }
        let placed = composition.clips[index]
        let moment = moment(since: placed.frames.lowerBound)
        let (view, shown, inked) = view(of: index)
        let placement = Placement(placed, shown: shown, in: composition.size, at: moment.time)
        // Only what the frame shows is drawn, and a margin for effects that read their neighbours.
        let isPointwise = placed.looks.effects.allSatisfy(\.definition.file.isPointwise)
        let margin = min(
            canvas.extent.max() / 2, (Double(Limits.pictureSide) - canvas.extent.max()) / 2)
        let seen = placement.turning(canvas, by: -placement.rotation).grown(
            by: isPointwise ? 0 : margin)
        guard placement.area.extent.min() >= 0.01,
            var (origin, size) = placement.area(of: inked).intersection(placement.area).pixels(
                within: seen)
        else { return below }
        let bounds = placement.area.moved(by: -SIMD2(origin))
        var picture =
            try view.map { try builder.picture(of: $0, size: size, bounds: bounds) }
            ?? builder.picture(of: placed.clip.color ?? .transparent, size: size, bounds: bounds)
        picture = try applying(placed.looks.effects, to: picture, at: moment)
        if placement.rotation != 0 {
            let drawn = Rectangle(size).moved(by: SIMD2(origin))
            guard
                let turned = placement.turning(drawn, by: placement.rotation).pixels(within: canvas)
            else { return below }
            picture = try builder.rotating(
                picture, by: placement.rotation, about: placement.pivot - SIMD2(origin),
                to: placement.pivot - SIMD2(turned.origin), size: turned.size)
            (origin, size) = turned
        }
        return try builder.compositing(
            picture, at: origin, over: below, opacity: opacity(of: placed),
            blend: placed.clip.blend.name)
    }
}

extension Rectangle {
    /// The rectangle as shares of another.
    fileprivate func relative(to other: Rectangle) -> Rectangle {
        Rectangle(origin: (origin - other.origin) / other.extent, extent: extent / other.extent)
    }

    fileprivate func intersection(_ other: Rectangle) -> Rectangle {
        let low = pointwiseMax(origin, other.origin)
        return Rectangle(origin: low, extent: pointwiseMin(end, other.end) - low)
    }
}

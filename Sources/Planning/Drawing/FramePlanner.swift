import HalationCore
import HalationPasses
import HalationTimeline

/// Draws a layout as one recipe, so that nested films fuse as any clips do.
struct FramePlanner {
    private let sources: [(index: Int, shape: SourceShape)?]
    let context: FrameContext
    var builder: PlanBuilder
    /// The pixels that the last clip was drawn on.
    private var drawnArea: Rectangle?

    /// Without a format, its plan only keeps buffers.
    init(
        _ layout: FrameLayout, shapes: [SourceShape?], context: FrameContext, format: FrameFormat?
    ) {
        self.context = context
        var count = 0
        sources = shapes.map { shape in
            shape.map { shape in
                defer { count += 1 }
                return (index: count, shape: shape)
            }
        }
        builder =
            format.map { PlanBuilder(format: $0, color: layout.color, sourceCount: count) }
            ?? PlanBuilder(keepingIn: layout.color, sourceCount: count)
    }

    /// What placing a clip needs to know of its content.
    struct Outline {
        /// Its displayed size.
        var shown: SIMD2<Double>
        /// The part that is not clear, as fractions of it.
        var inked = Rectangle(origin: .zero, extent: .one)
        var view: SourceView?
        /// The next frame of its source, and how much of that is mixed in.
        var following: (view: SourceView, fraction: Double)?
    }

    /// Background, main clip or transition, layers, and then the film's effects.
    mutating func picture(of film: FilmLayout, keepsAlpha: Bool = true) throws -> Picture {
        var color = film.node.timeline.output.background
        // An output with no alpha shows a transparent background as black.
        if !keepsAlpha {
            color.components = SIMD4(color.components[SIMD3(0, 1, 2)] * color.alpha, 1)
        }
        let background = try builder.picture(
            of: color, size: film.canvas, bounds: Rectangle(film.canvas))
        let main = try film.main.map { clip in
            try clip.map { try drawing($0, over: background) } ?? background
        }
        var picture = main.first ?? background
        if let (chain, clock) = film.transition, let effect = chain.effects.first {
            let subject = ChainSubject(frame: film.canvas, clock: clock, chain: chain)
            picture = try builder.applying(
                use(of: effect, on: subject), from: main[0], to: main[1], at: clock)
            picture = try backed(picture, by: background)
        }
        for layer in film.layers {
            picture = try drawing(layer, over: picture)
            if layer.clip.clip.adjustment { picture = try backed(picture, by: background) }
        }
        guard !film.chain.isEmpty else { return picture }
        return try backed(applyingChain(to: picture, of: ChainSubject(film)), by: background)
    }

    /// The pixels of the canvas that each of a film's layers may change, if any.
    mutating func areas(ofLayersOf film: FilmLayout) throws -> [Rectangle?] {
        let canvas = try builder.picture(
            of: .black, size: film.canvas, bounds: Rectangle(film.canvas))
        return try film.layers.map { layer in
            drawnArea = nil
            _ = try drawing(layer, over: canvas)
            return drawnArea
        }
    }

    /// Whatever a shader has left clear shows an opaque background.
    private mutating func backed(_ picture: Picture, by background: Picture) throws -> Picture {
        background.isOpaque
            ? try builder.compositing(picture, at: .zero, over: background) : picture
    }

    mutating func drawing(_ layout: ClipLayout, over below: Picture) throws -> Picture {
        guard !layout.clip.clip.adjustment else {
            defer { drawnArea = Rectangle(below.size) }
            return try adjusting(below, by: layout)
        }
        guard let outline = outline(of: layout, on: below.size) else { return below }
        let placement = Placement(
            layout.clip, shown: outline.shown, in: below.size, at: layout.clock.time)
        let (clip, canvas) = (layout.clip.clip, Rectangle(below.size))
        guard clip.fit == .blur, placement.rotation != 0 || !placement.area.contains(canvas) else {
            return try drawing(
                layout, outline, at: placement, over: below, opacity: layout.opacity,
                blend: clip.blend.name)
        }
        // The two fade and blend as one.
        let copy = try backdrop(of: layout, outline, on: below.size)
        let both = try drawing(
            layout, outline, at: placement, over: copy, opacity: 1, blend: "normal")
        drawnArea = canvas
        return try builder.compositing(
            both, at: .zero, over: below, opacity: layout.opacity, blend: clip.blend.name)
    }

    /// A blurred copy of a clip with its effects, which covers the canvas. It is made so small that
    /// the blur, a twenty-seventh of the shorter side, takes four pixels.
    private mutating func backdrop(
        of layout: ClipLayout, _ outline: Outline, on canvas: Size
    ) throws -> Picture {
        let scale = min(108 / Double(canvas.shorterSide), 1)
        let size = Size(SIMD2((canvas.vector * scale).rounded(.up)))
        let shape = outline.shown * layout.clip.clip.kept.extent
        let extent = shape * (size.vector / shape).max()
        var picture = try content(
            of: layout, outline, size: size,
            bounds: Rectangle(origin: (size.vector - extent) / 2, extent: extent))
        var subject = ChainSubject(layout, outline, on: canvas)
        subject.clock.pixelScale *= scale
        picture = try finishing(picture, of: subject)
        return builder.backdrop(of: picture, sigma: Double(size.shorterSide) / 27, size: canvas)
    }

    private mutating func drawing(
        _ layout: ClipLayout, _ outline: Outline, at placement: Placement, over below: Picture,
        opacity: Double, blend: String
    ) throws -> Picture {
        let canvas = Rectangle(below.size)
        // Only what the frame shows is drawn, and a margin for effects that read their neighbours.
        let isPointwise = layout.chain.effects.allSatisfy(\.isPointwise)
        let margin = min(
            canvas.extent.max() / 2, (Double(Limits.pictureSide) - canvas.extent.max()) / 2)
        let seen = placement.turning(canvas, by: -placement.rotation).grown(
            by: isPointwise ? 0 : margin)
        guard placement.area.extent.min() >= 0.01,
            var (origin, size) = placement.area(of: outline.inked).intersection(placement.area)
                .pixels(within: seen)
        else { return below }
        var picture = try content(
            of: layout, outline, size: size,
            bounds: placement.area.moved(by: -SIMD2(origin)))
        picture = try finishing(picture, of: ChainSubject(layout, outline, on: below.size))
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
        drawnArea = Rectangle(size).moved(by: SIMD2(origin))
        return try builder.compositing(
            picture, at: origin, over: below, opacity: opacity, blend: blend)
    }

    /// Nil if its source shows nothing.
    func outline(of layout: ClipLayout, on canvas: Size) -> Outline? {
        switch layout.content {
        case .color, .adjustment: return Outline(shown: canvas.vector)
        case .film(_, let shown): return Outline(shown: shown.vector)
        case .kept:
            return layout.chain.temporal.map {
                past(for: $0.request).inputs[0]?.outline ?? Outline(shown: $0.effect.shown.vector)
            }
        case .source(let request):
            func outline(ofRequest request: Int) -> Outline? {
                sources[request].map { self.outline(of: layout, showing: $0.shape, at: $0.index) }
            }
            var own = outline(ofRequest: request)
            if let (next, fraction) = layout.following, let view = outline(ofRequest: next)?.view {
                own?.following = (view, fraction)
            }
            return own
        }
    }

    private func outline(
        of layout: ClipLayout, showing shape: SourceShape, at index: Int
    ) -> Outline {
        let (placed, clock) = (layout.clip, layout.clock)
        let (source, kept) = (placed.picture?.source, placed.clip.kept)
        var view = SourceView(index: index, format: shape.format)
        view.inputLut = placed.animation.inputLut
        view.hooks = placed.animation.effects.prefix(placed.animation.hookCount).map {
            ($0.use(at: clock.time), clock)
        }
        view.camera = placed.clip.sourceColor.camera
        guard let patch = shape.patch else {
            view.orientation = source?.video?.orientation ?? .upright
            view.correction = shape.correction?.upright(from: view.orientation)
            view.window = kept
            return Outline(
                shown: (source?.displayedSize(of: shape) ?? shape.format.size).vector, view: view)
        }
        let inked = Rectangle(
            origin: SIMD2(patch.origin) / patch.canvas.vector,
            extent: shape.format.size.vector / patch.canvas.vector)
        view.window = kept.relative(to: inked)
        var outline = Outline(shown: patch.canvas.vector, view: view)
        // An effect may draw anywhere on the canvas.
        if placed.animation.effects.isEmpty { outline.inked = inked.relative(to: kept) }
        return outline
    }

    /// A clip's picture on `size` pixels, among which what its crop leaves fills `bounds`.
    mutating func content(
        of layout: ClipLayout, _ outline: Outline, size: Size, bounds: Rectangle
    ) throws -> Picture {
        if case .source = layout.content, let view = outline.view {
            let own = try builder.picture(of: view, size: size, bounds: bounds)
            guard let (next, fraction) = outline.following else { return own }
            return try builder.mixing(
                builder.picture(of: next, size: size, bounds: bounds), into: own,
                by: builder.coverage(of: [], on: own, window: bounds, strength: fraction))
        }
        guard let film = layout.film else {
            return try builder.picture(
                of: layout.clip.clip.color ?? .transparent, size: size, bounds: bounds)
        }
        let (kept, whole) = (layout.clip.clip.kept, film.canvas.vector)
        var window = Rectangle(origin: kept.origin * whole, extent: kept.extent * whole)
        // Its canvas was made to fit, and is off only by rounding.
        let gap = window.extent - bounds.extent
        if layout.clip.animation.standsStill, max(gap.max(), -gap.min()) <= 0.5 {
            let origin = pointwiseMin(window.origin, whole - bounds.extent)
            window = Rectangle(origin: origin.rounded(.toNearestOrEven), extent: bounds.extent)
        }
        return try builder.picture(
            of: picture(of: film), window: window, size: size, bounds: bounds)
    }
}

import HalationCore
import HalationPasses

/// What a chain of effects and masks runs on: a clip's source, or a whole frame.
struct ChainSubject {
    /// Its displayed size, and the fractions of it that its picture's bounds show.
    let shown: SIMD2<Double>
    var kept = Rectangle(origin: .zero, extent: .one)
    /// The size that it has when it just fits the frame that its film was written for.
    var fitted: SIMD2<Double>?
    let canvas: Size
    var clock: EffectClock
    let chain: ChainLayout
    var view: SourceView?

    /// Whether its effects work as they do in an SDR film.
    var isSDR: Bool { view?.exceedsSDR == false }

    init(frame: Size, clock: EffectClock, chain: ChainLayout) {
        (shown, canvas, self.clock, self.chain) = (frame.vector, frame, clock, chain)
    }

    init(_ film: FilmLayout) {
        self.init(frame: film.canvas, clock: film.clock, chain: film.chain)
    }

    init(_ layout: ClipLayout, _ outline: FramePlanner.Outline, on canvas: Size) {
        view = outline.view
        (shown, self.canvas, clock, chain) = (outline.shown, canvas, layout.clock, layout.chain)
        kept = layout.clip.clip.kept
        if layout.clip.media != nil { fitted = shown * (layout.reference.vector / shown).min() }
    }
}

extension FramePlanner {
    /// A clip's picture after its effects, within its own masks.
    mutating func finishing(_ picture: Picture, of subject: ChainSubject) throws -> Picture {
        let (result, masks) = (try applyingChain(to: picture, of: subject), subject.chain.masks)
        guard !masks.isEmpty else { return result }
        let shared = builder.reusable(result)
        return try builder.keeping(shared, within: coverage(of: masks, on: shared, of: subject))
    }

    /// All that lies below an adjustment layer, after that layer's effects.
    mutating func adjusting(_ below: Picture, by layout: ClipLayout) throws -> Picture {
        let chain = layout.chain
        let subject = ChainSubject(layout, Outline(shown: below.size.vector), on: below.size)
        guard layout.opacity < 1 || !chain.masks.isEmpty else {
            return try applyingChain(to: below, of: subject)
        }
        let shared = builder.reusable(below, mayFuse: chain.effects.allSatisfy(\.isPointwise))
        return try builder.mixing(
            applyingChain(to: shared, of: subject), into: shared,
            by: coverage(of: chain.masks, on: shared, of: subject, strength: layout.opacity))
    }

    /// If the chain has an effect over time, the picture only says which pixels to draw.
    mutating func applyingChain(to picture: Picture, of subject: ChainSubject) throws -> Picture {
        var result = picture
        if let whole = try temporalResult(of: subject) {
            result = try builder.picture(
                of: whole, window: whole.bounds, size: picture.size, bounds: picture.bounds)
        }
        result = try subject.chain.effects.reduce(result) { try applying($1, to: $0, of: subject) }
        return try subject.isSDR && subject.chain.isWhole && !subject.chain.isEmpty
            ? builder.clippedToSDR(result) : result
    }

    /// An effect with all that it reads in this frame, apart from other frames.
    mutating func use(of effect: BoundEffect, on subject: ChainSubject) throws -> EffectUse {
        let heard = subject.chain.sound.flatMap { context.sounds.dropFirst($0).first }
        var use = effect.use(at: subject.clock.time, hearing: heard ?? .silence)
        for (name, input) in effect.inputs.sorted(by: { $0.key < $1.key }) {
            use.sampled[name] =
                try view(of: input, for: subject).map { .source($0) }
                ?? .drawn(picture(of: input, for: subject))
        }
        return use
    }

    mutating func applying(
        _ effect: BoundEffect, to picture: Picture, of subject: ChainSubject,
        history: FrameHistory? = nil
    ) throws -> Picture {
        let (file, extent) = (effect.definition.file, picture.bounds.extent / subject.kept.extent)
        let shared =
            effect.masks.isEmpty ? picture : builder.reusable(picture, mayFuse: effect.isPointwise)
        var (input, clock) = (shared, subject.clock)
        // What hides a face must grow with it, wherever a crop, a fit or a zoom enlarges it.
        if file.isUncropped || !effect.masks.isEmpty, let fitted = subject.fitted {
            clock.pixelScale = max(clock.pixelScale, (extent / fitted).max())
        }
        if file.isUncropped {
            input.bounds = Rectangle(
                origin: picture.bounds.origin - subject.kept.origin * extent, extent: extent)
        }
        var use = try use(of: effect, on: subject)
        use.history = history
        var changed = try builder.applying(use, to: input, at: clock, isSDR: subject.isSDR)
        if file.isUncropped { changed = try builder.withBounds(changed, to: picture.bounds) }
        guard !effect.masks.isEmpty else { return changed }
        return try builder.mixing(
            changed, into: shared, by: coverage(of: effect.masks, on: shared, of: subject))
    }

    private mutating func coverage(
        of masks: [BoundMask], on picture: Picture, of subject: ChainSubject, strength: Double = 1
    ) throws -> Picture {
        let (sides, time) = (subject.shown / subject.shown.min(), subject.clock.time)
        let uses = try masks.map { mask in
            let form: MaskUse.Form =
                switch mask.form {
                case .shape(let shape, let center, let size, let rotation):
                    .shape(
                        isEllipse: shape == .ellipse,
                        center: center.value(at: time).lowHalf * sides,
                        size: size.value(at: time).lowHalf * sides,
                        degrees: rotation.value(at: time).x)
                case .polygon(let corners):
                    .polygon(corners.map { $0.value(at: time).lowHalf * sides })
                case .color(let color, let tolerance):
                    .color(color, tolerance: tolerance.value(at: time).x)
                case .matte(let input): .matte(try matte(of: input, on: picture, of: subject))
                }
            return MaskUse(
                form, feather: mask.feather.value(at: time).x, isInverted: mask.isInverted,
                isMoving: mask.end > 0)
        }
        let window = Rectangle(
            origin: subject.kept.origin * sides, extent: subject.kept.extent * sides)
        return try builder.coverage(of: uses, on: picture, window: window, strength: strength)
    }

    /// A mask's picture, stretched over the whole of its subject.
    private mutating func matte(
        of input: SideInput, on picture: Picture, of subject: ChainSubject
    ) throws -> Picture {
        let (size, bounds, canvas) = (picture.size, picture.bounds, subject.canvas)
        if var view = view(of: input, for: subject) {
            view.window = subject.kept
            // A matte shakes as its source does, so it is steadied in the same way.
            view.correction = subject.view?.correction
            return try builder.picture(of: view, size: size, bounds: bounds)
        }
        let window = Rectangle(
            origin: subject.kept.origin * canvas.vector, extent: subject.kept.extent * canvas.vector
        )
        return try builder.picture(
            of: self.picture(of: input, for: subject), window: window, size: size, bounds: bounds)
    }

    /// Nil unless it is a file.
    private func view(of input: SideInput, for subject: ChainSubject) -> SourceView? {
        guard input.clip != nil, let layout = subject.chain.sideInputs[input.place] else {
            return nil
        }
        return outline(of: layout, on: subject.canvas)?.view
    }

    /// A layer alone on the canvas, which is clear where the layer does not show.
    private mutating func picture(of input: SideInput, for subject: ChainSubject) throws -> Picture
    {
        let clear = try builder.picture(
            of: .transparent, size: subject.canvas, bounds: Rectangle(subject.canvas))
        return try subject.chain.sideInputs[input.place].map { try drawing($0, over: clear) }
            ?? clear
    }
}

import HalationCore
import HalationPasses

/// What some effects and masks run on: a clip's source, or a whole frame.
struct MaskSubject {
    /// Its displayed size, and the shares of it that its picture's bounds show.
    let shown: SIMD2<Double>
    var kept = Rectangle(origin: .zero, extent: .one)
    /// The size that it has when it just fits the frame that its film was written for.
    var fitted: SIMD2<Double>?
    let canvas: Size
    var clock: EffectClock
    let mattes: [String: ClipLayout]
    var view: SourceView?

    init(frame: Size, clock: EffectClock, mattes: [String: ClipLayout]) {
        (shown, canvas, self.clock, self.mattes) = (frame.vector, frame, clock, mattes)
    }

    init(_ layout: ClipLayout, _ outline: FramePlanner.Outline, on canvas: Size) {
        view = outline.view
        (shown, self.canvas, clock, mattes) = (outline.shown, canvas, layout.clock, layout.mattes)
        kept = layout.clip.clip.kept
        if layout.clip.media != nil { fitted = shown * (layout.reference.vector / shown).min() }
    }
}

extension FramePlanner {
    /// A clip's picture after its effects, within its own masks.
    mutating func finishing(
        _ picture: Picture, as clip: PlacedClip, of subject: MaskSubject, isSDR: Bool
    ) throws -> Picture {
        let result = try applying(clip.animation.effects, to: picture, of: subject, isSDR: isSDR)
        guard !clip.animation.masks.isEmpty else { return result }
        let shared = builder.forked(result)
        return try builder.keeping(
            shared, within: coverage(of: clip.animation.masks, on: shared, of: subject))
    }

    /// All that lies below an adjustment layer, after that layer's effects.
    mutating func adjusting(_ below: Picture, by layout: ClipLayout) throws -> Picture {
        let animation = layout.clip.animation
        let subject = MaskSubject(layout, Outline(shown: below.size.vector), on: below.size)
        guard layout.opacity < 1 || !animation.masks.isEmpty else {
            return try applying(animation.effects, to: below, of: subject)
        }
        let shared = builder.forked(
            below, mayFuse: animation.effects.allSatisfy(\.definition.file.isPointwise))
        return try builder.mixing(
            applying(animation.effects, to: shared, of: subject), into: shared,
            by: coverage(of: animation.masks, on: shared, of: subject, strength: layout.opacity))
    }

    mutating func applying(
        _ effects: [BoundEffect], to picture: Picture, of subject: MaskSubject, isSDR: Bool = false
    ) throws -> Picture {
        let result = try effects.reduce(picture) {
            try applying($1, to: $0, of: subject, isSDR: isSDR)
        }
        return try isSDR && !effects.isEmpty ? builder.clippedToSDR(result) : result
    }

    private mutating func applying(
        _ effect: BoundEffect, to picture: Picture, of subject: MaskSubject, isSDR: Bool
    ) throws -> Picture {
        let (file, extent) = (effect.definition.file, picture.bounds.extent / subject.kept.extent)
        let shared =
            effect.masks.isEmpty ? picture : builder.forked(picture, mayFuse: file.isPointwise)
        var (input, clock) = (shared, subject.clock)
        // What hides a face must grow with it, wherever a crop, a fit or a zoom enlarges it.
        if file.isUncropped || !effect.masks.isEmpty, let fitted = subject.fitted {
            clock.pixelScale = max(clock.pixelScale, (extent / fitted).max())
        }
        if file.isUncropped {
            input.bounds = Rectangle(
                origin: picture.bounds.origin - subject.kept.origin * extent, extent: extent)
        }
        var changed = try builder.applying(
            effect.use(at: clock.time), to: input, at: clock, isSDR: isSDR)
        if file.isUncropped { changed = try builder.rebounding(changed, to: picture.bounds) }
        guard !effect.masks.isEmpty else { return changed }
        return try builder.mixing(
            changed, into: shared, by: coverage(of: effect.masks, on: shared, of: subject))
    }

    private mutating func coverage(
        of masks: [BoundMask], on picture: Picture, of subject: MaskSubject, strength: Double = 1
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
                case .matte, .layer: .matte(try matte(of: mask, on: picture, of: subject))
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
        of mask: BoundMask, on picture: Picture, of subject: MaskSubject
    ) throws -> Picture {
        let (size, bounds, canvas) = (picture.size, picture.bounds, subject.canvas)
        guard let layout = subject.mattes[mask.place] else {
            return try builder.picture(of: .transparent, size: size, bounds: bounds)
        }
        if mask.matte != nil, var view = outline(of: layout, on: canvas)?.view {
            view.window = subject.kept
            // A matte shakes as its source does, so it is steadied in the same way.
            view.correction = subject.view?.correction
            view.correctedOrientation = subject.view?.orientation
            return try builder.picture(of: view, size: size, bounds: bounds)
        }
        let drawn = try drawing(
            layout, over: builder.picture(of: .transparent, size: canvas, bounds: Rectangle(canvas))
        )
        let window = Rectangle(
            origin: subject.kept.origin * canvas.vector, extent: subject.kept.extent * canvas.vector
        )
        return try builder.picture(of: drawn, window: window, size: size, bounds: bounds)
    }
}

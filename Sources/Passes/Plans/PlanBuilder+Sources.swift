import HalationCore
import HalationEffects

extension PlanBuilder {
    /// One dispatch shrinks a picture by up to this much. Its taps grow with the square.
    private static let largestStep = 4.0

    /// A source frame, upright and in the working space, on `size` pixels, among which its window
    /// fills `bounds`.
    package mutating func picture(
        of source: SourceView, size: Size, bounds: Rectangle
    ) throws -> Picture {
        if let correction = source.correction {
            return try steadied(source, by: correction, size: size, bounds: bounds)
        }
        if let use = source.hooks.last?.use {
            var plain = source
            plain.hooks = []
            let shown =
                try use.showsHooksInput()
                ? picture(of: plain, size: size, bounds: bounds)
                : inWorkingSpace(hooked(source, size: size, bounds: bounds), of: source)
            return try bytes(of: shown, inspectedBy: use) ?? shown
        }
        let (whole, space) = (try upright(source), source.format.color)
        let window = Rectangle(
            origin: source.window.origin * whole.size.vector,
            extent: source.window.extent * whole.size.vector)
        let isExact = window.fallsOnPixels(of: bounds)
        dithers = dithers || source.format.pixels.depth > 8
        // Converting colours costs far more than a buffer does, so it is done on the fewer pixels.
        let isConverted = !source.isAsTagged || !space.hasSameLight(as: color.space)
        if (isConverted && size.area >= 2 * whole.size.area) || (source.isPremultiplied && !isExact)
        {
            return scaled(stored(try inWorkingSpace(whole, of: source)), window, size, bounds)
        }
        // Buffers are premultiplied, so filtering one weighs each colour by its alpha.
        let own = scaled(whole.isOpaque || isExact ? whole : stored(whole), window, size, bounds)
        var picture = try inWorkingSpace(own, of: source)
        if source.isAsTagged, !source.isPremultiplied {
            let isWhole = source.orientation == .upright && size == whole.size && window == bounds
            picture.original = Picture.Original(own, of: source, isWholeFrame: isWhole)
        }
        return picture
    }

    /// Another picture on `size` pixels, among which its pixels in `window` fill `bounds`. Unless
    /// that scales them, the two fuse.
    package mutating func picture(
        of whole: Picture, window: Rectangle, size: Size, bounds: Rectangle
    ) throws -> Picture {
        if size == whole.size, window == bounds, bounds == whole.bounds { return whole }
        let offset = bounds.origin - window.origin
        guard window.fallsOnPixels(of: bounds),
            Rectangle(whole.size).moved(by: offset).contains(Rectangle(size))
        else { return scaled(stored(whole), window, size, bounds) }
        return try shifted(whole, by: SIMD2(offset), size: size, bounds: bounds)
    }

    /// The same pixels, of which `uv` is now to run over others.
    package func withBounds(_ picture: Picture, to bounds: Rectangle) throws -> Picture {
        guard bounds != picture.bounds else { return picture }
        return try shifted(picture, by: .zero, size: picture.size, bounds: bounds)
    }

    private func shifted(
        _ picture: Picture, by offset: SIMD2<Int>, size: Size, bounds: Rectangle
    ) throws -> Picture {
        var call = try core("shift", [])
        call.inputs = [("source", .fused(picture, origin: offset))]
        return Picture(size: size, bounds: bounds, recipe: .call(call), isOpaque: picture.isOpaque)
    }

    /// One colour all over.
    package func picture(of color: Color, size: Size, bounds: Rectangle) throws -> Picture {
        var call = try core("solid", [color.components])
        call.isClear = color.alpha == 0
        return Picture(size: size, bounds: bounds, recipe: .call(call), isOpaque: color.alpha == 1)
    }

    /// A plain stream on `size` pixels, among which its pixels in `window` fill `bounds`.
    mutating func scaled(
        _ picture: Picture, _ window: Rectangle, _ size: Size, _ bounds: Rectangle
    ) -> Picture {
        dithers = dithers || !window.fallsOnPixels(of: bounds)
        var (picture, step) = (picture, window.extent / bounds.extent)
        var start = window.origin - bounds.origin * step
        while step.max() > Self.largestStep {
            let factor = (step / 2).clamped(lowerBound: .one, upperBound: [8, 8])
            let small = Size(SIMD2((picture.size.vector / factor).rounded(.up)))
            picture = stored(
                picture.restreamed(
                    across: Axis(count: small.width, step: factor.x, kernel: .tent),
                    down: Axis(count: small.height, step: factor.y, kernel: .tent)))
            (start, step) = (start / factor, step / factor)
        }
        let axes = (0..<2).map { side in
            let isWhole = step[side] == 1 && start[side] == start[side].rounded()
            return Axis(
                count: size.sides[side], start: start[side], step: step[side],
                kernel: isWhole ? .linear : .cubic)
        }
        picture = picture.restreamed(across: axes[0], down: axes[1])
        picture.bounds = bounds
        return picture
    }

    /// The frame's own RGB, turned for display.
    func upright(_ source: SourceView) throws -> Picture {
        try step(
            "matrix", ColorMatrix.decoding(source.format).rows, on: codes(of: source),
            commutesWithFilters: true)
    }

    /// The frame's code values, turned for display.
    func codes(of source: SourceView) -> Picture {
        let turn = source.orientation
        let size = turn.isTransposed ? source.format.size.transposed : source.format.size
        var stream = Stream(.frame(source.index), size: size)
        stream.isTransposed = turn.isTransposed
        if turn.flipsAcross {
            stream.across = Axis(count: size.width, start: size.vector.x, step: -1)
        }
        if turn.flipsDown { stream.down = Axis(count: size.height, start: size.vector.y, step: -1) }
        return Picture(
            size: size, bounds: Rectangle(size), recipe: .stream(stream),
            isOpaque: !source.format.pixels.hasAlpha)
    }
}

extension Rectangle {
    /// Whether its pixels land on whole pixels, at their own size, when it fills another.
    fileprivate func fallsOnPixels(of other: Rectangle) -> Bool {
        let offset = origin - other.origin
        return extent == other.extent && offset == offset.rounded(.toNearestOrEven)
    }
}

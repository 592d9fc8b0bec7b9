import HalationCore

/// A decoded frame, and the part of it that a clip shows.
package struct SourceView {
    /// Which of the plan's source frames it is.
    package var index: Int
    package var format: FrameFormat
    package var orientation = Orientation.upright
    /// The part that is shown, as shares of the upright picture.
    package var window = Rectangle(origin: .zero, extent: .one)
    /// Takes the source's own RGB to BT.709, in place of any other conversion.
    package var inputLut: EffectDefinition?

    package init(index: Int, format: FrameFormat) {
        self.index = index
        self.format = format
    }
}

extension PlanBuilder {
    /// One dispatch shrinks a picture by up to this much. Its taps grow with the square.
    private static let largestStep = 4.0

    /// A source frame, upright and in the working colour space, on `size` pixels, among which
    /// its window fills `bounds`.
    package mutating func picture(
        of source: SourceView, size: Size, bounds: Rectangle
    ) throws -> Picture {
        var picture = try upright(source)
        var step = source.window.extent * picture.size.vector / bounds.extent
        var start = source.window.origin * picture.size.vector - bounds.origin * step
        let isExact = all(step .== 1) && start == start.rounded(.toNearestOrEven)
        // Converting colours costs far more than a buffer does, so it is done on the fewer pixels.
        let convertsFirst =
            size.area >= 2 * picture.size.area
            && (source.inputLut != nil || !source.format.color.hasSameLight(as: format.color))
        if convertsFirst {
            picture = stored(try converted(picture, of: source))
        } else if source.format.pixels.hasAlpha, !isExact {
            // Buffers are premultiplied, so filtering one weighs each colour by its alpha.
            picture = stored(picture)
        }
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
        return try convertsFirst ? picture : converted(picture, of: source)
    }

    private mutating func converted(_ picture: Picture, of source: SourceView) throws -> Picture {
        guard let lut = source.inputLut else {
            return try converted(picture, from: source.format.color)
        }
        return try converted(applying(EffectUse(lut), to: picture, at: Moment()), from: .still)
    }

    /// One colour all over.
    package func picture(of color: Color, size: Size, bounds: Rectangle) throws -> Picture {
        let call = try core("solid", [color.components])
        let picture = Picture(
            size: size, bounds: bounds, recipe: .call(call), isOpaque: color.alpha == 1)
        return try converted(picture, from: .still)
    }

    /// The frame's own RGB, turned for display.
    func upright(_ source: SourceView) throws -> Picture {
        let turn = source.orientation
        let size = turn.isTransposed ? source.format.size.transposed : source.format.size
        var stream = Stream(.frame(source.index), size: size)
        stream.isTransposed = turn.isTransposed
        if turn.flipsAcross {
            stream.across = Axis(count: size.width, start: size.vector.x, step: -1)
        }
        if turn.flipsDown { stream.down = Axis(count: size.height, start: size.vector.y, step: -1) }
        let codes = Picture(
            size: size, bounds: Rectangle(size), recipe: .stream(stream),
            isOpaque: !source.format.pixels.hasAlpha)
        return try step(
            "matrix", ColorMatrix.decoding(source.format).rows, on: codes,
            commutesWithFilters: true)
    }

    /// The picture in the working colour space, tone-mapped if it is too bright for that.
    func converted(_ picture: Picture, from source: ColorSpace) throws -> Picture {
        let target = format.color
        guard !source.hasSameLight(as: target) else { return picture }
        var picture = try step("to-linear", on: picture, transfer: source.transfer)
        if source.primaries != target.primaries {
            let matrix = ColorMatrix.converting(source.primaries, to: target.primaries)
            picture = try step("matrix", matrix.rows, on: picture)
        }
        if source.brightest > target.brightest, target.transfer != .pq {
            let peaks = [source, target].map {
                SIMD4($0.brightest / ColorSpace.referenceWhite, 0, 0, 0)
            }
            picture = try step("tone-map", peaks, on: picture)
        }
        return try step("from-linear", on: picture)
    }
}

extension ColorSpace {
    /// Whether the same RGB values mean the same light in both.
    fileprivate func hasSameLight(as other: ColorSpace) -> Bool {
        (transfer, primaries) == (other.transfer, other.primaries)
    }

    /// The most nits that the space shows. HLG is taken on its 1,000-nit reference display.
    fileprivate var brightest: Double {
        transfer == .sdr ? Self.referenceWhite : transfer == .hlg ? 1_000 : peak
    }
}

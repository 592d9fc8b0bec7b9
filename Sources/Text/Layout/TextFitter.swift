import HalationCore

/// Makes a title or a cue fit its area, by breaking its words or by shrinking it.
struct TextFitter {
    struct Fitted {
        var markup: Markup
        /// A factor on the size of its letters.
        var scale = 1.0
        var height: Double
    }

    let measurer: TextMeasurer
    let pen: Pen
    let area: TextArea

    /// At this scale nothing can be read any more.
    private static let minScale = 1e-3

    func fitting(_ markup: Markup, by overflow: TextOverflow) throws -> Fitted {
        try overflow == .shrink ? shrinking(markup) : wrapping(markup)
    }

    private func shrinking(_ markup: Markup) throws -> Fitted {
        let extent = try measurer.extent(of: markup.pieces, from: pen)
        let factors = area.room / extent
        let scale = min(1, factors.x, extent.y > area.limit.y ? factors.y : 1)
        let unwrapped = Markup(pieces: [.commands("\\q2")] + markup.pieces)
        return Fitted(markup: unwrapped, scale: scale, height: extent.y * scale)
    }

    /// Text that is too high once it is wrapped has to shrink after all.
    private func wrapping(_ markup: Markup) throws -> Fitted {
        let whole = try extent(of: markup, scale: 1)
        if all(whole .<= area.limit) { return Fitted(markup: markup, height: whole.y) }
        // No text fits in less than the area of its letters.
        let line = try measurer.extent(of: markup.pieces, from: pen).x * pen.size
        var scale = min(1, (area.limit.x * area.limit.y / line).squareRoot())
        while true {
            let limit = scale == 1 ? area.limit : area.room
            let breaker = WordBreaker(
                measurer: measurer, limit: limit.x / scale, room: area.room.x / scale)
            var (broken, isNarrowEnough) = try breaker.breaking(markup, from: pen)
            let box = try extent(of: broken, scale: scale)
            // Evening lines out, libass can overfill one by a space. `\q1` fills them in turn.
            // That never takes more lines. An eighth of the size is for side bearings.
            if isNarrowEnough, box.x > area.limit.x + pen.size * scale / 8 {
                broken = Markup(pieces: [.commands("\\q1")] + broken.pieces)
            }
            let height = box.y
            if isNarrowEnough && height <= limit.y || scale < Self.minScale {
                return Fitted(markup: broken, scale: scale, height: height)
            }
            scale *= min(0.95, (area.room.y / height).squareRoot())
        }
    }

    private func extent(of markup: Markup, scale: Double) throws -> SIMD2<Double> {
        // A line that only just fits here may not at the film's own size, so it counts as two.
        let width = area.wrappingWidth * 0.997 / scale
        return try measurer.extent(of: markup.pieces, from: pen, wrappingAt: width) * scale
    }
}

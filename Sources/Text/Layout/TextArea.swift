import HalationCore

/// The part of the frame that a title or a cue goes in, in the timeline's pixels. Lengths are those
/// of the letters, without their box.
struct TextArea {
    /// How wide the lines are at most, and how high they are together.
    private(set) var room: SIMD2<Double>
    /// Text that overruns its room only as far as this is still whole, and is left as it is.
    private(set) var limit: SIMD2<Double>

    private let frame: SIMD2<Double>
    private let metrics: TextStyle.Metrics
    private let place: CuePlace?
    /// The space between the letters and the frame's edges.
    private let inset: Double
    /// The point of the text that is aligned, as fractions of its size.
    private var anchor: SIMD2<Double>
    /// The ends of the lines, which a margin that is too large can cross.
    private var left: Double
    private var width: Double

    init(for cue: Cue, maxWidth: Double?, metrics: TextStyle.Metrics, in layout: Size) {
        (frame, self.metrics, place) = (layout.vector, metrics, cue.place)
        inset = (metrics.margin + metrics.padding).rounded()
        anchor = (cue.align ?? metrics.align).anchor
        (left, width) = (inset, frame.x - 2 * inset)
        // Centred text can spread over both margins, and other text over the far one.
        let edge = metrics.outline + metrics.padding
        let kept = SIMD2(repeating: inset + edge).replacing(with: 2 * edge, where: anchor .== 0.5)
        limit = pointwiseMax(frame - kept, frame / 10)
        room = SIMD2(width, limit.y - min(inset, frame.min() / 20))
        if let column = place?.column { move(to: column) }
        if let maxWidth { narrow(to: maxWidth * frame.x - 2 * metrics.padding) }
        if maxWidth != nil || place?.column != nil { limit.x = max(width, frame.x / 100) }
        room = pointwiseMin(pointwiseMax(SIMD2(width, room.y), frame / 10), limit)
    }

    /// The width at which libass wraps lines.
    var wrappingWidth: Double { max(width, 1) }

    /// A style's alignment, and its left, right and vertical margin, for text of this height.
    func position(ofHeight height: Double) -> (align: Alignment, margins: SIMD3<Int32>) {
        var (anchor, vertical) = (anchor, inset)
        if let top = top(ofHeight: height) {
            let top = max(min(top, frame.y - inset - height), inset)
            // Cues that meet make way towards the middle of the frame.
            let isLow = top + height / 2 > frame.y / 2
            (anchor.y, vertical) = isLow ? (1, frame.y - top - height) : (0, top)
        }
        let margins = SIMD3(left, frame.x - left - width, vertical)
        return (Alignment(anchor: anchor), SIMD3(margins, rounding: .toNearestOrEven))
    }

    /// Where a WebVTT cue asks for its first line to start.
    private func top(ofHeight height: Double) -> Double? {
        switch place?.line {
        case .fraction(let fraction, let own): fraction * frame.y - own * height
        case .number(let number): (number < 0 ? frame.y - inset : inset) + number * metrics.size
        case .region(let fraction, let linesBelow):
            fraction * frame.y + linesBelow * metrics.size - height
        case nil: nil
        }
    }

    /// Takes a WebVTT cue's column, as far as that lies between the margins.
    private mutating func move(to column: CuePlace.Column) {
        guard width > 0 else { return }
        anchor.x = column.align
        let margins = inset...frame.x - inset
        let point = ((column.left + column.width * column.align) * frame.x).clamped(to: margins)
        let reach = min(
            column.align > 0 ? (point - margins.lowerBound) / column.align : .infinity,
            column.align < 1 ? (margins.upperBound - point) / (1 - column.align) : .infinity)
        // A cue at the very edge is left no width, and is pushed inwards to have some.
        let least = min(4 * metrics.size, width)
        width = max(min(column.width * frame.x, reach), least)
        left = max(min(point - width * column.align, margins.upperBound - width), inset)
    }

    private mutating func narrow(to wanted: Double) {
        guard wanted < width else { return }
        left += (width - wanted) * anchor.x
        width = wanted
    }
}

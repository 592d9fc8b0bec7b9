import CHalationASS
import HalationCore

/// Measures text by the box that libass draws behind it, and so with the very fonts and shaping
/// that it will be drawn with. Lengths are in the heights of a script's pixels.
final class TextMeasurer {
    private let script: Script
    /// The number that the first of the styles has here.
    private let firstStyle: Int
    private let pixelAspect: Double
    /// The side of the smallest square that text is measured in.
    private let minSpan: Double

    /// Its size is fixed, so that a proxy breaks its lines where the film does.
    private static let canvas = TextCanvas(size: Size(width: 2_048, height: 2_048), pixelScale: 1)
    private static let spanLimit = 1e8

    /// One for text in these styles, in a frame of that size.
    init(
        _ typesetter: Typesetter, styles: [Script.Style], frame: SIMD2<Double>,
        pixelAspect: Double = 1, usesKerning: Bool = true
    ) throws {
        script = try Script(typesetter, size: Self.canvas.size)
        script.usesKerning = usesKerning
        firstStyle = script.styles.count
        (self.pixelAspect, minSpan) = (pixelAspect, max(frame.max() * 1.25, 64))
        for var style in styles {
            (style.values.BorderStyle, style.values.BackColour) = (4, Color.black.libass)
            (style.values.Outline, style.values.Shadow, style.values.Angle) = (0, 0, 0)
            (style.values.MarginL, style.values.MarginR, style.values.MarginV) = (0, 0, 0)
            style.values.Alignment = Alignment.topLeft.libass
            _ = try script.add(style)
        }
    }

    /// The width and the height of some pieces that start with `pen`. Without a `width` to wrap
    /// at, lines end only where they must.
    func extent(
        of pieces: some Collection<Markup.Piece>, from pen: Pen, wrappingAt width: Double? = nil
    ) throws -> SIMD2<Double> {
        let bare = pieces.map { piece in
            piece.commands.map { .commands(Command.all(in: $0).filter(\.changesMetrics).text) }
                ?? piece
        }
        let start = Markup.Piece.commands(pen.metricCommands + (width == nil ? "\\q2" : ""))
        let markup = Markup(pieces: [start] + bare).text
        // libass counts in 32 bits, which a very long line would overflow in a small span.
        let length = Double(pieces.count) * pen.size
        var span = min(max(minSpan, (width ?? 0) * 1.25, length / 64), Self.spanLimit)
        while true {
            let size = try box(of: markup, style: pen.base, span: span, width: width)
            let isWhole = all(size.sides .< Self.canvas.size.sides)
            if isWhole || span >= Self.spanLimit {
                return size.vector / Self.canvas.size.vector * script.size.vector
                    * SIMD2(pixelAspect, 1)
            }
            span *= 2
        }
    }

    /// The box on the canvas, when that shows a square of the script with sides of `span`.
    private func box(of markup: String, style: Int, span: Double, width: Double?) throws -> Size {
        script.removeEvents()
        script.size = Size(SIMD2(SIMD2(span / pixelAspect, span), rounding: .up))
        var event = Script.Event(markup: markup, times: 0..<1, style: firstStyle + style)
        if let width {
            event.margins.y = Int32(clamping: script.size.width - Int(width / pixelAspect))
        }
        try script.add(event)
        return script.sizeOfLowestImage(on: Self.canvas) ?? Size(.zero)
    }
}

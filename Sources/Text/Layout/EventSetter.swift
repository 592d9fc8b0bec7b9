import HalationCore

/// Sets the events of an ASS file. Only their emoji, and words that are too wide, are changed.
final class EventSetter: TextSetter {
    private(set) var emoji: EmojiMarker
    private let script: Script
    private let styles: [Script.Style]
    private let measurer: TextMeasurer
    /// The width of one of the script's pixels over its height.
    private let pixelAspect: Double
    /// The events that have not been shown yet.
    private var waiting: [(index: Int, times: Range<Int>)]

    /// The commands of signs and drawings, which their author has put just where they are.
    private static let placingCommands: Set = ["pos", "move", "org", "p", "q"]

    init(_ script: Script, font: Font) throws {
        (self.script, styles) = (script, script.styles)
        let canvas = script.typesetter.canvas
        let scale = canvas.layout.vector / script.size.vector
        pixelAspect = (scale.x / scale.y).clamped(to: 0.01...100)
        emoji = EmojiMarker(
            font: font, canvas: canvas.size, scriptScale: canvas.size.vector / script.size.vector)
        measurer = try TextMeasurer(
            script.typesetter, styles: styles, frame: script.size.vector * SIMD2(pixelAspect, 1),
            pixelAspect: pixelAspect, usesKerning: script.usesKerning)
        waiting = (0..<script.eventCount).map { ($0, script.times(ofEvent: $0)) }
    }

    func script(atMillisecond time: Int) throws -> Script {
        for event in waiting where event.times.contains(time) {
            try set(eventAt: event.index)
        }
        waiting.removeAll { $0.times.contains(time) }
        return script
    }

    private func set(eventAt index: Int) throws {
        let event = script.event(index)
        guard styles.indices.contains(event.style) else { return }
        let (written, pen) = (Markup(parsing: event.markup), Pen(style: event.style, among: styles))
        var markup = emoji.marking(written, from: pen, during: event.times)
        let isPlaced = written.commands.contains { Self.placingCommands.contains($0.name) }
        if script.wraps, !isPlaced, !event.scrolls {
            markup = try breakingWords(in: markup, of: event, from: pen)
        }
        if markup.pieces != written.pieces { try script.setMarkup(markup.text, ofEvent: index) }
    }

    private func breakingWords(
        in markup: Markup, of event: Script.Event, from pen: Pen
    ) throws
        -> Markup
    {
        let style = styles[event.style].values
        let given = SIMD2(style.MarginL, style.MarginR)
        let margins = SIMD2<Double>(
            event.margins.replacing(with: given, where: event.margins .== 0))
        let frame = Double(script.size.width)
        let room = (frame - margins.sum()).clamped(to: frame / 10...frame) * pixelAspect
        // However it is aligned, a word of this width is inside the frame.
        let limit = room + max(margins.min(), 0) * pixelAspect
        guard try measurer.extent(of: markup.pieces, from: pen).x > limit else { return markup }
        return try WordBreaker(measurer: measurer, limit: limit, room: room).breaking(
            markup, from: pen
        )
        .markup
    }
}

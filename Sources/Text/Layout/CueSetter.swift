import CHalationASS
import HalationCore

/// Sets a title, or the cues of SRT or WebVTT, in a clip's style.
final class CueSetter: TextSetter {
    private(set) var emoji: EmojiMarker
    private let cues: [Cue]
    private let style: TextStyle
    private let metrics: TextStyle.Metrics
    private let layers: [Script.Style]
    private let typesetter: Typesetter
    private let measurer: TextMeasurer
    private let pen: Pen
    /// The script of the cues that showed last.
    private var latest: (shown: [Int], script: Script)?

    init(
        _ cues: [Cue], as role: TextStyle.Role, style: TextStyle, font: Font, canvas: TextCanvas
    ) throws {
        (self.cues, self.style) = (cues, style)
        emoji = EmojiMarker(font: font, canvas: canvas.size)
        metrics = style.metrics(for: role, in: canvas.layout)
        layers = style.layers(with: metrics, font: font)
        typesetter = try .shared(for: canvas, font: font)
        measurer = try TextMeasurer(typesetter, styles: layers, frame: canvas.layout.vector)
        pen = Pen(style: 0, among: layers)
    }

    func script(atMillisecond time: Int) throws -> Script {
        let shown = cues.indices.filter { cues[$0].times.contains(time) }
        if let latest, latest.shown == shown { return latest.script }
        let script = try Script(typesetter, size: typesetter.canvas.layout)
        emoji.forget()
        for index in shown {
            try add(cues[index], to: script)
        }
        latest = (shown, script)
        return script
    }

    private func add(_ cue: Cue, to script: Script) throws {
        let area = TextArea(for: cue, maxWidth: style.maxWidth, metrics: metrics, in: script.size)
        let markup = emoji.marking(cue.markup().allowingBreaks, from: pen, during: cue.times)
        let fitted = try TextFitter(measurer: measurer, pen: pen, area: area)
            .fitting(markup, by: style.overflow)
        let (align, margins) = area.position(ofHeight: fitted.height)
        let text = fitted.markup.text
        for (number, var layer) in layers.enumerated() {
            (layer.values.ScaleX, layer.values.ScaleY) = (fitted.scale, fitted.scale)
            layer.values.Outline *= fitted.scale
            layer.values.Alignment = align.libass
            (layer.values.MarginL, layer.values.MarginR) = (margins.x, margins.y)
            layer.values.MarginV = margins.z
            let event = Script.Event(markup: text, times: cue.times, style: try script.add(layer))
            try script.add(event, layer: number)
        }
    }
}

import HalationCore

extension SubtitleFile {
    /// Warnings about the fonts that the cues name and the characters that they need. It throws if
    /// the file cannot be read.
    package func check(
        in style: TextStyle, font: Font, canvas: TextCanvas
    ) throws
        -> [HalationError]
    {
        var names: Set<String> = []
        var letters: Set<Character> = []
        func note(_ markup: Markup) {
            names.formUnion(markup.commands.filter { $0.name == "fn" }.map(\.argument))
            letters.formUnion(markup.pieces.compactMap(\.letter))
        }
        switch try contents(in: style, font: font, canvas: canvas) {
        case .cues(let cues, _):
            for cue in cues { note(cue.markup()) }
        case .script(_, hasFonts: true):
            // What the fonts inside a file are called is known only to libass.
            return []
        case .script(let script, _):
            let styles = script.styles
            for event in (0..<script.eventCount).lazy.map(script.event) {
                note(Markup(parsing: event.markup))
                if styles.indices.contains(event.style) { names.insert(styles[event.style].font) }
            }
        }
        // A leading @ asks for a font's upright form.
        let lacking = Set(names.map { String($0.trimmingPrefix("@")) }).subtracting(["", font.name])
        return lacking.sorted().compactMap(Font.warning(ifLacking:))
            + [font.warning(ifUnableToDraw: letters)].compactMap(\.self)
    }
}

import HalationCore
import HalationMedia

extension SubtitleFile {
    /// Warnings about the fonts that the cues name and the characters that they need. It throws if
    /// libass can make nothing of the file.
    package func check(with font: Font, canvas: TextCanvas) throws -> [HalationError] {
        let events = try TextTrack(self, style: TextStyle(), font: font, canvas: canvas).events
        // What the fonts inside a file are called is known only to libass.
        guard header?.firstRange(of: "[Fonts]".utf8) == nil else { return [] }
        let overrides = events.flatMap { event in
            event.markup.split(separator: "\\").dropFirst().filter { $0.hasPrefix("fn") }
                .map { $0.dropFirst(2).prefix { $0 != "}" }.trimmed }
        }
        // A leading @ asks for a font's upright form.
        let names = Set((events.map(\.font) + overrides).map { String($0.trimmingPrefix("@")) })
        let lacking = names.subtracting(["", font.name]).sorted()
        return lacking.compactMap(Font.warning(ifLacking:))
            + [font.warning(ifUnableToDraw: events.map(\.markup).joined())].compactMap(\.self)
    }
}

import FoundationEssentials
import HalationCore

/// An SRT, WebVTT or ASS file, whose code page is not known yet.
package struct SubtitleFile: Sendable {
    enum Format: String {
        case srt = "SRT"
        case webVTT = "WebVTT"
        case ass = "ASS"
    }

    enum Contents {
        /// With the clip's style, as the file's style sheet completes it.
        case cues([Cue], TextStyle)
        case script(Script, hasFonts: Bool)
    }

    private let format: Format
    private let name: String
    private let bytes: [UInt8]

    private static let byteLimit = 64 << 20

    /// Throws if the file could not be subtitles in any code page.
    package init(_ url: URL) throws {
        name = url.displayPath
        format = ["srt": .srt, "vtt": .webVTT][url.pathExtension.lowercased()] ?? .ass
        bytes = try InputFile(url, limit: Self.byteLimit).wholeContents()
        // Each code page has ASCII for this, if with zeros between its letters.
        let sign = format == .ass ? "Dialogue:" : ">"
        guard bytes.lazy.filter({ $0 != 0 }).contains(sign.utf8) else { throw hasNoCues }
    }

    /// Reads it in the style's code page.
    func contents(in style: TextStyle, font: Font, canvas: TextCanvas) throws -> Contents {
        try locating(file: name) {
            let text = try String(
                text: bytes, encoding: style.encoding, setting: "the clip's \"encoding\"")
            guard format == .ass else {
                let reader = try CueReader(text, as: format)
                guard !reader.cues.isEmpty else { throw hasNoCues }
                return .cues(reader.cues, reader.sheet.completing(style))
            }
            // The file may carry fonts, which must not turn up in other text.
            let typesetter = try Typesetter(canvas, fontFile: font.file)
            guard let script = Script(typesetter, text: Self.mending(text)) else {
                throw hasNoCues
            }
            return .script(script, hasFonts: text.utf8.contains("[Fonts]".utf8))
        }
    }

    private var hasNoCues: HalationError {
        HalationError(
            .syntax, "it has no subtitles in the form of \(format.rawValue)", file: name)
    }

    /// An ASS file without two slips that libass passes over in silence: no-break spaces between
    /// fields, from a web page, and a colon before an event's hundredths.
    private static func mending(_ text: String) -> String {
        text.lines.map { line in
            if line.hasPrefix("Format:") || line.hasPrefix("Style:") {
                return line.replacing("\u{A0}", with: " ")
            }
            guard line.hasPrefix("Dialogue:") else { return line }
            var fields = line.split(separator: ",", maxSplits: 3, omittingEmptySubsequences: false)
            for index in fields.indices.dropFirst().dropLast() {
                guard fields[index].count(where: { $0 == ":" }) == 3,
                    let colon = fields[index].lastIndex(of: ":")
                else { continue }
                fields[index].replaceSubrange(colon...colon, with: ".")
            }
            return fields.joined(separator: ",")[...]
        }.joined(separator: "\n")
    }
}

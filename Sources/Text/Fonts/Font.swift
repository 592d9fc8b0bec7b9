import CHalationASS
import FoundationEssentials
import HalationCore

/// What a style's `font` leads to: a file, or else a name to look for among the system's fonts.
package struct Font: Sendable {
    /// What libass is to ask for.
    let name: String
    /// The font's own file, unless it is one of the system's.
    package let file: URL?
    /// Its state, which tells a file that has been replaced from the one before.
    let stamp: FileStamp?
    private let faces: FontSet?

    static let defaultName = "sans-serif"
    private static let byteLimit = 256 << 20

    /// The families that Fontconfig answers with whatever the system prefers.
    private static let generic: Set = [defaultName, "sans", "serif", "monospace", "mono"]
    private static let installedNames = Set(
        [FC_FAMILY, FC_FULLNAME, FC_POSTSCRIPT_NAME].flatMap(FontSet.installed.names)
            .map { $0.lowercased() })
    private static let installedColorFonts = FontSet.installed.colorFonts

    /// The font for a style's `font` in a timeline that lies in `folder`.
    package init(_ font: String?, in folder: URL) throws {
        let url = font.map { URL(path: $0, in: folder) }
        guard let url, url.exists, !url.pathExtension.isEmpty, font?.isEmpty == false else {
            (name, file, stamp, faces) = (font?.trimmed ?? Self.defaultName, nil, nil, nil)
            return
        }
        _ = try InputFile(url, limit: Self.byteLimit)
        let faces = try FontSet(file: url)
        // A family's name could lead to another member that is installed. Of the names for one
        // face, libass knows PostScript outlines by this one, and TrueType's by the full one.
        let isTrueType = faces.names(FC_FONTFORMAT) == ["TrueType"]
        let names = faces.names(isTrueType ? FC_FULLNAME : FC_POSTSCRIPT_NAME)
        guard let name = names.first ?? faces.names(FC_FAMILY).first else {
            throw HalationError(
                .unsupportedMedia, "it is not a TrueType or OpenType font", file: url.displayPath)
        }
        self.name = name
        self.faces = faces
        file = url
        stamp = FileStamp(url)
    }

    /// A warning if the font is nowhere to be found.
    package var warning: HalationError? { file == nil ? Self.warning(ifLacking: name) : nil }

    static func warning(ifLacking name: String) -> HalationError? {
        let key = name.lowercased()
        guard !generic.contains(key), !installedNames.contains(key) else { return nil }
        let families = Set(FontSet.installed.names(FC_FAMILY)).sorted()
        return HalationError(
            .missingFont,
            "the font \(name.quoted) is neither installed nor a file, so another stands in for it."
                + name.suggestion(among: families))
    }

    /// The picture of a character, if it is an emoji that is to be drawn in colour.
    func emoji(for character: Character) -> ColorGlyph? {
        // Every emoji of one scalar lies above ASCII, and the keycaps have more than one.
        guard character.utf8.count > 1, case let scalars = character.unicodeScalars,
            let first = scalars.first, first.properties.isEmoji
        else { return nil }
        // A font file is there to give the same picture on every machine.
        if let faces, scalars.filter(\.isDrawn).allSatisfy(faces.has) { return nil }
        guard character.asksForColor || !FontSet.installed.has(first) else { return nil }
        let installed = Self.installedColorFonts
        let named = installed.filter {
            $0.families.contains { $0.lowercased() == name.lowercased() }
        }
        return ((faces?.colorFonts ?? []) + named + installed).lazy
            .compactMap { ColorFont.shared(at: $0.path)?.glyph(for: character) }.first
    }

    /// A warning if a text has characters that neither this font nor any installed one can draw.
    package func warning(ifUnableToDraw text: some Sequence<Character>) -> HalationError? {
        let letters = Set(text).filter { emoji(for: $0) == nil }.flatMap(\.unicodeScalars)
        let lacking = Set(letters).filter { letter in
            letter.isDrawn && faces?.has(letter) != true && !FontSet.installed.has(letter)
        }
        guard !lacking.isEmpty else { return nil }
        let some = lacking.sorted().prefix(5).map { String($0).quoted }
        let listed = (some + (lacking.count > some.count ? ["others"] : [])).listed(with: "and")
        return HalationError(
            .missingFont,
            "no font can draw \(listed). Install one that can, or give its file as the \"font\".")
    }
}

extension Unicode.Scalar {
    /// Whether it needs a glyph.
    fileprivate var isDrawn: Bool {
        !properties.isWhitespace && !properties.isDefaultIgnorableCodePoint
            && properties.generalCategory != .control
    }
}

extension Character {
    /// Whether an emoji character has its colourful form, and not that of a letter (UTS #51).
    fileprivate var asksForColor: Bool {
        let (textSelector, emojiSelector, keycap, joiner): (UInt32, UInt32, UInt32, UInt32) = (
            0xFE0E, 0xFE0F, 0x20E3, 0x200D
        )
        guard !unicodeScalars.contains(where: { $0.value == textSelector }) else { return false }
        let isJoined = unicodeScalars.dropLast().contains { $0.value == joiner }
        return isJoined
            || unicodeScalars.contains {
                $0.properties.isEmojiPresentation || [emojiSelector, keycap].contains($0.value)
            }
    }
}

import CHalationASS
import FoundationEssentials
import HalationCore

/// What a style's `font` leads to: a file, or else a name to look for among the system's fonts.
package struct Font: Sendable {
    /// What libass is to ask for.
    let name: String
    /// The font's own file, unless it is one of the system's.
    package let file: URL?
    /// When that was written, which tells a file that has been replaced from the one before.
    let modified: Date?
    private let faces: FontSet?

    static let defaultName = "sans-serif"
    static let byteLimit = 256 << 20

    /// The families that Fontconfig answers with whatever the system prefers.
    private static let generic: Set = [defaultName, "sans", "serif", "monospace", "mono"]
    private static let installedNames = Set(
        [FC_FAMILY, FC_FULLNAME, FC_POSTSCRIPT_NAME].flatMap(FontSet.installed.names)
            .map { $0.lowercased() })

    /// The font for a style's `font` in a timeline that lies in `folder`.
    package init(_ font: String?, in folder: URL) throws {
        let url = font.map { URL(path: $0, in: folder) }
        guard let url, url.exists, !url.pathExtension.isEmpty, font?.isEmpty == false else {
            (name, file, modified, faces) = (font?.trimmed ?? Self.defaultName, nil, nil, nil)
            return
        }
        guard try InputFile(url).byteCount <= Self.byteLimit else {
            throw HalationError(
                .limitExceeded, "it is over the limit of \(Self.byteLimit >> 20) MiB",
                file: url.displayPath)
        }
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
        modified =
            try? FileManager.default.attributesOfItem(atPath: url.path)[.modificationDate]
            as? Date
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

    /// A warning if a text has characters that neither this font nor any installed one can draw.
    package func warning(ifUnableToDraw text: String) -> HalationError? {
        let lacking = Set(text.unicodeScalars).filter { character in
            let properties = character.properties
            return !properties.isWhitespace && !properties.isDefaultIgnorableCodePoint
                && properties.generalCategory != .control && faces?.has(character) != true
                && !FontSet.installed.has(character)
        }
        guard !lacking.isEmpty else { return nil }
        let some = lacking.sorted().prefix(5).map { String($0).quoted }
        let listed = (some + (lacking.count > some.count ? ["others"] : [])).listed(with: "and")
        return HalationError(
            .missingFont,
            "no font can draw \(listed). Install one that can, or give its file as the \"font\".")
    }
}

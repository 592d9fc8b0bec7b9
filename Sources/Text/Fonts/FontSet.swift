import CHalationASS
import FoundationEssentials
import HalationCore
import HalationMedia

/// What Fontconfig knows of some fonts. It never changes, which makes it `Sendable`.
final class FontSet: @unchecked Sendable {
    private let handle: UnsafeMutablePointer<FcFontSet>?

    /// The system's fonts, which are listed once.
    static let installed = FontSet(halation_installed_fonts())

    private init(_ handle: UnsafeMutablePointer<FcFontSet>?) {
        self.handle = handle
    }

    /// The first font in a file, or none if it is not a font.
    convenience init(file: URL) throws {
        self.init(try allocated(FcFontSetCreate()))
        var count: Int32 = 0
        let path = file.systemPath.map(FcChar8.init(truncatingIfNeeded:))
        if let font = FcFreeTypeQuery(path, 0, nil, &count), FcFontSetAdd(handle, font) == 0 {
            FcPatternDestroy(font)
        }
    }

    deinit {
        if let handle { FcFontSetDestroy(handle) }
    }

    /// Every value that the fonts have for a property, such as `FC_FAMILY`.
    func names(_ property: String) -> [String] {
        fonts.flatMap { Self.names(property, of: $0) }
    }

    /// Whether a font that libass can draw has the character.
    func has(_ character: Unicode.Scalar) -> Bool {
        fonts.contains { font in
            Self.characters(of: font).map { FcCharSetHasChar($0, character.value) != 0 } == true
                && !Self.hasColors(font)
        }
    }

    /// The fonts with colours of their own, from the one with the most characters down.
    var colorFonts: [(path: String, families: [String])] {
        fonts.filter(Self.hasColors).compactMap { font in
            let count = Int(Self.characters(of: font).map(FcCharSetCount) ?? 0)
            return Self.names(FC_FILE, of: font).first.map { (font: font, path: $0, count: count) }
        }
        .sorted { ($1.count, $0.path) < ($0.count, $1.path) }
        .map { ($0.path, Self.names(FC_FAMILY, of: $0.font)) }
    }

    private static func names(_ property: String, of font: OpaquePointer?) -> [String] {
        var names: [String] = []
        var text: UnsafeMutablePointer<FcChar8>?
        while FcPatternGetString(font, property, Int32(names.count), &text) == FcResultMatch,
            let text
        {
            names.append(
                text.withMemoryRebound(to: CChar.self, capacity: 1) { String(systemPath: $0) })
        }
        return names
    }

    private static func characters(of font: OpaquePointer?) -> OpaquePointer? {
        var characters: OpaquePointer?
        FcPatternGetCharSet(font, FC_CHARSET, 0, &characters)
        return characters
    }

    private static func hasColors(_ font: OpaquePointer?) -> Bool {
        var hasColors: FcBool = 0
        FcPatternGetBool(font, FC_COLOR, 0, &hasColors)
        return hasColors != 0
    }

    private var fonts: some Collection<OpaquePointer?> {
        UnsafeBufferPointer(start: handle?.pointee.fonts, count: Int(handle?.pointee.nfont ?? 0))
    }
}

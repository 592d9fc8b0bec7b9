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
        if let font = FcFreeTypeQuery(file.path, 0, nil, &count), FcFontSetAdd(handle, font) == 0 {
            FcPatternDestroy(font)
        }
    }

    deinit {
        if let handle { FcFontSetDestroy(handle) }
    }

    /// Every value that the fonts have for a property, such as `FC_FAMILY`.
    func names(_ property: String) -> [String] {
        fonts.flatMap { font in
            var names: [String] = []
            var text: UnsafeMutablePointer<FcChar8>?
            while FcPatternGetString(font, property, Int32(names.count), &text) == FcResultMatch,
                let text
            {
                names.append(String(cString: text))
            }
            return names
        }
    }

    func has(_ character: Unicode.Scalar) -> Bool {
        fonts.contains { font in
            var characters: OpaquePointer?
            return FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) == FcResultMatch
                && FcCharSetHasChar(characters, character.value) != 0
        }
    }

    private var fonts: some Collection<OpaquePointer?> {
        UnsafeBufferPointer(start: handle?.pointee.fonts, count: Int(handle?.pointee.nfont ?? 0))
    }
}

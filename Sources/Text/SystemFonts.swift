import CHalationASS
import FoundationEssentials

/// All that decides which of the system's fonts draws a letter, and how.
package enum SystemFonts {
    /// Each installed font and each of Fontconfig's rule files, as they were when first asked for.
    package static let files: [URL] = {
        guard let config = FcInitLoadConfigAndFonts() else { return [] }
        defer { FcConfigDestroy(config) }
        var paths: Set<String> = []
        let fonts = FcConfigGetFonts(config, FcSetSystem)?.pointee
        for font in UnsafeBufferPointer(start: fonts?.fonts, count: Int(fonts?.nfont ?? 0)) {
            var path: UnsafeMutablePointer<FcChar8>?
            FcPatternGetString(font, FC_FILE, 0, &path)
            if let path { paths.insert(String(cString: path)) }
        }
        if let rules = FcConfigGetConfigFiles(config) {
            defer { FcStrListDone(rules) }
            while let path = FcStrListNext(rules) {
                paths.insert(String(cString: path))
            }
        }
        return paths.sorted().map { URL(filePath: $0, directoryHint: .notDirectory) }
    }()

    package static var versions: String {
        "libass \(String(ass_library_version(), radix: 16)), Fontconfig \(FcGetVersion())"
    }
}

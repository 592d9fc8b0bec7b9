import CHalationASS
import Glibc

/// All that decides which of the system's fonts draws a letter, and how.
package enum SystemFonts {
    /// The path, size and time of each installed font and each of Fontconfig's rule files, as they
    /// were when first asked for.
    package static let states: [String] = {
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
        return paths.sorted().compactMap { path in
            var status = stat()
            guard stat(path, &status) == 0, status.st_mode & S_IFMT == S_IFREG else { return nil }
            return "\(path) \(status.st_size) \(status.st_mtim.tv_sec)"
        }
    }()

    package static var versions: String {
        "libass \(String(ass_library_version(), radix: 16)), Fontconfig \(FcGetVersion())"
    }
}

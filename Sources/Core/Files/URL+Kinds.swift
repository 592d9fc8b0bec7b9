import FoundationEssentials

// The files whose names say how they are read. libav tells all others by their contents.
extension URL {
    /// In the order in which an effect's name is tried with them.
    package static let shaderExtensions = ["glsl", "fs", "frag", "hook"]
    package static let effectExtensions = shaderExtensions + ["cube", "3dl"]

    package var isOTIO: Bool { hasExtension("otio") }
    package var isTimeline: Bool { hasExtension("json", "otio") }
    package var isSubtitles: Bool { hasExtension("srt", "vtt", "ass", "ssa") }

    private func hasExtension(_ endings: String...) -> Bool {
        endings.contains(pathExtension.lowercased())
    }
}

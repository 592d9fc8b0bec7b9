import Halation

/// One of the kinds of file that the studio exports.
struct ExportPreset: Choice {
    let name: String
    let title: String
    let summary: String
    /// Nil means the film's own.
    var size: Resolution?
    /// Nil means the film's own.
    var color: Transfer? = .sdr
    var codec = VideoCodec.h264
    /// Whether clips that would leave bars fill the frame instead.
    var fills = false

    static let allCases = [
        Self(
            name: "720p", title: "720p", summary: "H.264, small and quick to share",
            size: .init(shorterSide: 720)),
        Self(
            name: "1080p", title: "1080p", summary: "H.264, which plays everywhere",
            size: .init(shorterSide: 1_080)),
        Self(
            name: "4k", title: "4K", summary: "H.264, for large screens",
            size: .init(shorterSide: 2_160)),
        Self(
            name: "vertical", title: "Vertical",
            summary: "1080 × 1920, with clips cropped to fill it",
            size: .init(width: 1_080, height: 1_920), fills: true),
        Self(
            name: "hdr", title: "HDR", summary: "10-bit HEVC in HLG, at the film's own size",
            color: .hlg, codec: .hevc),
        Self(
            name: "prores", title: "ProRes", summary: "For further editing, at the film's own size",
            color: nil, codec: .prores),
    ]

    var fileExtension: String { codec == .prores ? "mov" : "mp4" }

    func adapt(_ timeline: inout Timeline) {
        timeline.output.color = color ?? timeline.output.color
        for index in timeline.clips.indices where fills && timeline.clips[index].fit == .contain {
            timeline.clips[index].fit = .cover
        }
    }
}

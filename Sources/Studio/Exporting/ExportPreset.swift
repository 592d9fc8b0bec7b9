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
    var container = Container.mp4
    var codec: VideoCodec? = .h264
    /// Whether it has a shape of its own, which main clips are to fill.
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
            name: "vertical", title: "Vertical", summary: "1080 × 1920, for phones",
            size: .init(width: 1_080, height: 1_920), fills: true),
        Self(
            name: "square", title: "Square", summary: "1080 × 1080, for feeds",
            size: .init(width: 1_080, height: 1_080), fills: true),
        Self(
            name: "hdr", title: "HDR", summary: "10-bit HEVC in HLG, at the film's own size",
            color: .hlg, codec: .hevc),
        Self(
            name: "prores", title: "ProRes", summary: "For further editing, at the film's own size",
            color: nil, container: .mov, codec: .prores),
        Self(
            name: "sound", title: "Sound", summary: "The mix alone, as WAV", color: nil,
            container: .wav, codec: nil),
        Self(
            name: "still", title: "Still", summary: "One frame as PNG, at the film's own size",
            color: nil, container: .png, codec: nil),
    ]

    var isStill: Bool { container == .png }

    /// Crops the main clips that would leave bars about their middles. Where they were placed
    /// in the film's shape means nothing in another.
    func fill(_ timeline: inout Timeline) {
        let plain = Clip()
        for index in timeline.clips.indices where fills && timeline.clips[index].fit == .contain {
            timeline.clips[index].fit = .cover
            timeline.clips[index].position = plain.position
            timeline.clips[index].anchor = plain.anchor
        }
    }
}

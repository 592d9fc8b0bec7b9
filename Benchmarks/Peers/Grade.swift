/// The same looks, as each program spells them.
enum Grade {
    static let effects = [
        "exposure:stops=0.3", "contrast:amount=1.1", "saturation:amount=1.2", "sepia", "vignette",
    ]
    static let halation = effects.map { "--effect \($0)" }.joined(separator: " ")

    static let mixer =
        "rr=.393:rg=.769:rb=.189:gr=.349:gg=.686:gb=.168:br=.272:bg=.534:bb=.131"

    /// FFmpeg would otherwise convert by BT.601, and at no less cost.
    static let ffmpegSepia =
        "scale=in_color_matrix=bt709,colorchannelmixer=\(mixer),scale=out_color_matrix=bt709,format=yuv420p"

    /// The peers' tone curve and vignette are their nearest ones, and not the same formulas.
    static let ffmpeg = "eq=gamma=1.1:contrast=1.1:saturation=1.2,\(ffmpegSepia),vignette=dither=0"

    static let melt = melt([
        ("eq", "gamma=1.1:contrast=1.1:saturation=1.2"), ("colorchannelmixer", mixer),
        ("vignette", "dither=0"),
    ])

    /// FFmpeg's filters with their settings, as `melt` takes them.
    static func melt(_ filters: [(name: String, settings: String)]) -> String {
        filters.map { "-filter avfilter.\($0) av.\($1.replacing(":", with: " av."))" }
            .joined(separator: " ")
    }

    /// A whole `melt` command that renders on two threads to `melt.mp4`.
    static func melt(_ services: String, profile: String = "atsc_1080p_30") -> String {
        "melt -quiet -profile \(profile) \(services) -consumer avformat:melt.mp4 "
            + "vcodec=libx264 preset=veryfast crf=18 pix_fmt=yuv420p an=1 real_time=-2"
    }
}

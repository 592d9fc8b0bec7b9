import HalationCore

/// The options that give each software encoder about the speed and the quality of x264's
/// `veryfast` at CRF 18, and let it start a segment on a key frame.
struct SoftwareDefaults {
    var options: [String: String] = [:]
    var crf: Double?
    /// The names of its presets, where it would print its own complaint about a wrong one.
    var presets: [String]?

    private static let x264Presets = [
        "ultrafast", "superfast", "veryfast", "faster", "fast", "medium", "slow", "slower",
        "veryslow", "placebo",
    ]

    init(encoder: String, pixels: PixelFormat) {
        switch encoder {
        case "libx264":
            (options, crf) = (["preset": "veryfast", "forced-idr": "1"], 18)
            presets = Self.x264Presets
        case "libx265":
            (options, crf) = (["preset": "veryfast", "forced-idr": "1"], 20)
            presets = Self.x264Presets
            if !LibavLog.isVerbose { options["x265-params"] = "log-level=none" }
        case "libsvtav1":
            (options, crf) = (["preset": "10"], 26)
        case "libaom-av1":
            (options, crf) = (["usage": "realtime", "cpu-used": "8", "row-mt": "1"], 26)
        case "libvpx-vp9":
            (options, crf) = (["deadline": "good", "cpu-used": "5", "row-mt": "1"], 24)
        case "prores_aw", "prores_ks":
            options["profile"] = pixels.chromaShift == .zero ? "4" : "3"
        case "ffv1":
            // Version 3 has slices, which threads share, and every frame is a key frame.
            options = ["level": "3", "g": "1"]
        case "png":
            // This is three times as fast as libavcodec's default, and smaller for photographs.
            options = ["compression_level": "1", "pred": "up"]
        default:
            break
        }
    }
}

import CHalationLibav
import HalationCore

/// A way to compress the picture.
public struct VideoCodec: Choice {
    /// Its name in text.
    public let name: String
    /// libavcodec's software encoders for it, best first.
    let softwareEncoders: [String]

    private init(_ name: String, _ softwareEncoders: String...) {
        self.name = name
        self.softwareEncoders = softwareEncoders
    }

    /// The name of the software encoder that this build of libavcodec has for it, if any.
    public var softwareEncoder: String? {
        softwareEncoders.first { avcodec_find_encoder_by_name($0) != nil }
    }

    /// H.264, which plays everywhere.
    public static let h264 = VideoCodec("h264", "libx264", "libopenh264")
    /// H.265, for smaller files and for HDR.
    public static let hevc = VideoCodec("hevc", "libx265")
    /// AV1.
    public static let av1 = VideoCodec("av1", "libsvtav1", "libaom-av1")
    /// VP9, which can carry transparency.
    public static let vp9 = VideoCodec("vp9", "libvpx-vp9")
    /// ProRes 422 HQ, or 4444 with transparency, for further editing.
    public static let prores = VideoCodec("prores", "prores_aw", "prores_ks")
    /// DNxHR HQ, or HQX for HDR, for further editing.
    public static let dnxhr = VideoCodec("dnxhr", "dnxhd")
    /// FFV1, which is lossless.
    public static let ffv1 = VideoCodec("ffv1", "ffv1")
    /// All that can be chosen by name.
    public static let allCases = [h264, hevc, av1, vp9, prores, dnxhr, ffv1]

    /// These come with their containers, and are not chosen by name.
    static let raw = VideoCodec("rawvideo", "wrapped_avframe")
    package static let png = VideoCodec("png", "png")
    static let gif = VideoCodec("gif", "gif")

    /// The codecs that graphics hardware both encodes and decodes.
    static let accelerated = [h264, hevc, av1, vp9]

    /// The bits a sample that such hardware may take.
    var hardwareDepths: [Int] { self == .h264 ? [8] : [8, 10] }

    /// The codec that an encoder writes, which need not be one of the choices.
    init(writtenBy encoder: EncoderKind) {
        let name = encoder.id.name
        let known = (Self.allCases + [.png, .gif]).first { $0.name == name }
        self = known ?? VideoCodec(name, encoder.name)
    }
}

/// A way to compress the sound.
public struct AudioCodec: Choice {
    /// Its name in text.
    public let name: String
    let encoder: String
    /// Bits a second in stereo, or 0 where nothing is lost.
    let bitrate: Int

    package var isLossy: Bool { bitrate > 0 }

    /// AAC at 192 kb/s in stereo.
    public static let aac = AudioCodec(name: "aac", encoder: "aac", bitrate: 192_000)
    /// Opus at 160 kb/s in stereo.
    public static let opus = AudioCodec(name: "opus", encoder: "libopus", bitrate: 160_000)
    /// FLAC, at 16 bits.
    public static let flac = AudioCodec(name: "flac", encoder: "flac", bitrate: 0)
    /// Plain 16-bit samples.
    public static let pcm = AudioCodec(name: "pcm", encoder: "pcm_s16le", bitrate: 0)
    /// Plain 24-bit samples.
    public static let pcm24 = AudioCodec(name: "pcm24", encoder: "pcm_s24le", bitrate: 0)
    /// No sound track.
    public static let silent = AudioCodec(name: "none", encoder: "", bitrate: 0)
    /// All that can be chosen by name.
    public static let allCases = [aac, opus, flac, pcm, pcm24, silent]
}

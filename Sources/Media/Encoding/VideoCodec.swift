import CHalationLibav
import HalationCore

/// A way to compress the picture.
public struct VideoCodec: Choice {
    /// What `--codec` calls it, such as `h264`.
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
    /// Every video codec that can be chosen.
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

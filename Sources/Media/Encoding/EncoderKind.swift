import CHalationLibav
import HalationCore

/// One of the video encoders that libavcodec was built with.
struct EncoderKind {
    let handle: UnsafePointer<AVCodec>

    init?(_ name: String) {
        guard let handle = avcodec_find_encoder_by_name(name),
            handle.pointee.type == AVMEDIA_TYPE_VIDEO
        else { return nil }
        self.handle = handle
    }

    init(requiring name: String) throws {
        guard let kind = EncoderKind(name) else {
            throw HalationError(.encoderUnavailable, "this build of libavcodec has no \(name)")
        }
        self = kind
    }

    /// The usual software encoder of a codec.
    init(software codec: VideoCodec) throws {
        guard let kind = codec.softwareEncoder.flatMap(EncoderKind.init(_:)) else {
            let names = codec.softwareEncoders.listed(with: "and")
            throw HalationError(
                .encoderUnavailable, "this build of libavcodec lacks \(names), which \(codec) needs"
            )
        }
        self = kind
    }

    static var names: [String] {
        var (names, cursor) = ([String](), UnsafeMutableRawPointer?.none)
        while let codec = av_codec_iterate(&cursor) {
            guard av_codec_is_encoder(codec) != 0, codec.pointee.type == AVMEDIA_TYPE_VIDEO else {
                continue
            }
            names.append(String(cString: codec.pointee.name))
        }
        return names
    }

    var name: String { String(cString: handle.pointee.name) }
    var id: AVCodecID { handle.pointee.id }
    var isVAAPI: Bool { name.hasSuffix("_vaapi") }
    var isNVENC: Bool { name.hasSuffix("_nvenc") }

    var isHardware: Bool {
        // Not every wrapper of a device says that it is one.
        isVAAPI || name.hasSuffix("_omx")
            || handle.pointee.capabilities & (AV_CODEC_CAP_HARDWARE | AV_CODEC_CAP_HYBRID) != 0
    }

    /// Whether its codec always loses detail, and so trades quality for size.
    var isLossy: Bool {
        let traits = avcodec_descriptor_get(id)?.pointee.props ?? 0
        return traits & (AV_CODEC_PROP_LOSSY | AV_CODEC_PROP_LOSSLESS) == AV_CODEC_PROP_LOSSY
    }

    /// The layouts in memory that it can be given, or nil if it takes any.
    private var pixelFormats: [AVPixelFormat]? {
        if isVAAPI { return [AV_PIX_FMT_NV12, AV_PIX_FMT_P010LE] }
        guard let list = halation_pixel_formats(handle) else { return nil }
        let all = (0...).lazy.map { list[$0] }.prefix { $0 != AV_PIX_FMT_NONE }
        // JPEG is in full range, although its encoder lists other formats too.
        return Array(all).filter { !$0.isOnDevice && (id != AV_CODEC_ID_MJPEG || $0.isJPEG) }
    }

    /// The layout that it is given: the one that was `asked` for, or else the nearest to `usual`.
    func pixels(asked: String?, usual: AVPixelFormat) throws -> AVPixelFormat {
        let wanted = asked.map { av_get_pix_fmt($0.lowercased()) } ?? usual
        let known = pixelFormats
        guard known?.isEmpty != true else {
            throw HalationError(.encoderUnavailable, "\(name) takes no frames from memory")
        }
        // It takes planar chroma too, but frames on a GPU have theirs in one plane.
        if isNVENC, let packed = wanted.semiPlanar { return packed }
        if wanted != AV_PIX_FMT_NONE, known?.contains(wanted) ?? true { return wanted }
        if let packed = wanted.semiPlanar, known?.contains(packed) == true { return packed }
        guard let asked else {
            let hasAlpha: Int32 = usual.nearest?.hasAlpha == true ? 1 : 0
            let list = (known ?? []) + [AV_PIX_FMT_NONE]
            return avcodec_find_best_pix_fmt_of_list(list, usual, hasAlpha, nil)
        }
        let choices = known.map { " It takes \($0.prefix(16).map(\.name).listed(with: "and"))." }
        throw HalationError(
            .invalidSettings, "\(name) has no pixel format \(asked.quoted).\(choices ?? "")")
    }
}

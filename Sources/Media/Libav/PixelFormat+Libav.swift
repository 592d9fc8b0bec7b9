import CHalationLibav
import HalationCore

extension AVPixelFormat {
    var name: String { String(libav: av_get_pix_fmt_name(self)) ?? "an unknown pixel format" }

    /// Whether its name alone says full range, as those of old JPEG decoders do.
    var isJPEG: Bool { name.hasPrefix("yuvj") }

    var isFloat: Bool {
        (av_pix_fmt_desc_get(self)?.pointee.flags ?? 0) & UInt64(AV_PIX_FMT_FLAG_FLOAT) != 0
    }

    /// Whether it holds the XYZ of digital cinema, which libswscale takes to SDR's RGB.
    var isXYZ: Bool { name.hasPrefix("xyz") }

    /// Whether it stands for a picture in a device's memory.
    var isOnDevice: Bool {
        (av_pix_fmt_desc_get(self)?.pointee.flags ?? 0) & UInt64(AV_PIX_FMT_FLAG_HWACCEL) != 0
    }

    /// The same 4:2:0 samples with Cb and Cr in one plane, as hardware takes them.
    var semiPlanar: AVPixelFormat? {
        switch self {
        case AV_PIX_FMT_YUV420P, AV_PIX_FMT_NV12: AV_PIX_FMT_NV12
        case AV_PIX_FMT_YUV420P10LE, AV_PIX_FMT_P010LE: AV_PIX_FMT_P010LE
        default: nil
        }
    }

    /// The format that the renderers know and that holds all of this one.
    var nearest: PixelFormat? {
        if self == AV_PIX_FMT_NV12 { return .nv12 }
        if self == AV_PIX_FMT_P010LE { return .p010 }
        guard let layout = av_pix_fmt_desc_get(self)?.pointee, layout.nb_components > 0 else {
            return nil
        }
        let has = { (flag: Int32) in layout.flags & UInt64(flag) != 0 }
        let isRGB =
            has(AV_PIX_FMT_FLAG_RGB) || has(AV_PIX_FMT_FLAG_PAL) || layout.nb_components == 2
            || isXYZ
        var format = PixelFormat(
            isRGB ? .rgb : layout.nb_components == 1 ? .gray : .yuv,
            depth: Int(layout.comp.0.depth).clamped(to: 8...16),
            chromaShift: SIMD2(Int(layout.log2_chroma_w), Int(layout.log2_chroma_h)),
            hasAlpha: has(AV_PIX_FMT_FLAG_ALPHA))
        if format.libav == AV_PIX_FMT_NONE { format.depth = 16 }
        if format.libav == AV_PIX_FMT_NONE { format.chromaShift = .zero }
        return format
    }

    /// Whether its samples already lie as `format` has them.
    func isLaidOut(as format: PixelFormat) -> Bool {
        self == format.libav || (isJPEG && format.model == .yuv)
    }
}

extension PixelFormat {
    var libav: AVPixelFormat { av_get_pix_fmt(name) }

    /// libav's name for the format.
    package var name: String {
        if isSemiPlanar { return depth == 8 ? "nv12" : "p010le" }
        let bits = depth == 8 ? "" : "\(depth)le"
        let alpha = hasAlpha ? "a" : ""
        let sampling: [SIMD2<Int>: String] = [
            [0, 0]: "444", [1, 0]: "422", [1, 1]: "420", [0, 1]: "440", [2, 0]: "411",
            [2, 2]: "410",
        ]
        return switch model {
        case .gray: "gray\(bits)"
        case .rgb: "gbr\(alpha)p\(bits)"
        case .yuv: "yuv\(alpha)\(sampling[chromaShift] ?? "")p\(bits)"
        }
    }
}

import CHalationLibav
import HalationCore

/// The picture that an encoder is to compress.
package struct VideoTarget: Sendable {
    package var codec: VideoCodec
    package var container: Container
    package var size: Size
    package var fps: Rational
    package var transfer: Transfer
    package var metadata: HDRMetadata?
    package var hasAlpha: Bool
    private(set) var profile: MasterProfile?

    package init(
        codec: VideoCodec, container: Container, size: Size, fps: Rational, color: ColorPipeline,
        hasAlpha: Bool
    ) {
        self.codec = codec
        self.container = container
        self.size = size
        self.fps = fps
        // A GIF cannot say that it is anything but SDR.
        transfer = codec == .gif ? .sdr : color.space.transfer
        metadata = codec == .gif ? nil : color.metadata
        self.hasAlpha = hasAlpha
    }

    /// The same, in the profile of that name.
    func inProfile(_ name: String?) throws -> VideoTarget {
        var target = self
        target.profile = try MasterProfile.named(
            name ?? (codec != .dnxhr ? nil : transfer == .sdr ? "hq" : "hqx"), of: codec)
        if transfer != .sdr, let profile = target.profile, profile.pixels == "yuv422p" {
            throw HalationError(
                .invalidSettings, "DNxHR \(profile.name) has too few bits for HDR. Use hqx or 444.")
        }
        return target
    }

    /// The pixel format that it has unless another is asked for.
    var usualPixels: AVPixelFormat {
        let isDeep = transfer != .sdr
        let name =
            switch codec {
            case .png: isDeep ? (hasAlpha ? "rgba64be" : "rgb48be") : (hasAlpha ? "rgba" : "rgb24")
            case .gif: hasAlpha ? "bgra" : "bgr0"
            case .prores where hasAlpha && profile?.name ?? "4444" == "4444": "yuva444p10le"
            case .prores, .dnxhr: profile?.pixels ?? "yuv422p10le"
            case .ffv1 where hasAlpha: isDeep ? "yuva444p10le" : "yuva444p"
            case .vp9 where hasAlpha && !isDeep && container != .mp4: "yuva420p"
            default: isDeep ? "yuv420p10le" : "yuv420p"
            }
        return av_get_pix_fmt(name)
    }

    /// The frames that the renderer should make for an encoder that takes `pixels`.
    func format(for pixels: AVPixelFormat) throws -> FrameFormat {
        guard var nearest = pixels.nearest else {
            throw HalationError(.invalidSettings, "Halation cannot write \(pixels.name)")
        }
        // Subsampled chroma has no room for an odd last line.
        let even = Size(
            pointwiseMax(size.sides &>> nearest.chromaShift, .one) &<< nearest.chromaShift)
        if nearest.chromaShift.max() > 1 || nearest.chromaShift == [0, 1] {
            nearest.chromaShift = .zero
        }
        // Grey is the luma of YUV, and libswscale takes it to be in full range.
        var color = ColorSpace.video(transfer)
        if nearest.model != .yuv || pixels.isJPEG { color.range = .full }
        // JPEG's decoders know one matrix.
        if codec.name == "mjpeg" { color.matrix = .bt601 }
        if nearest.model == .gray { nearest.model = .yuv }
        return FrameFormat(size: even, pixels: nearest, color: color)
    }
}

import CHalationLibav
import HalationCore

/// What compresses the picture.
public struct EncoderDescription: Hashable, Sendable {
    /// `vaapi`, `software` or `other`.
    public let kind: String
    /// libavcodec's name for the encoder.
    public let name: String
}

/// The picture that an encoder is to compress.
package struct VideoTarget: Sendable {
    package var codec: VideoCodec
    package var container: Container
    package var size: Size
    package var fps: Rational
    package var transfer: Transfer
    package var hasAlpha: Bool

    package init(
        codec: VideoCodec, container: Container, size: Size, fps: Rational, transfer: Transfer,
        hasAlpha: Bool
    ) {
        self.codec = codec
        self.container = container
        self.size = size
        self.fps = fps
        self.transfer = transfer
        self.hasAlpha = hasAlpha
    }

    /// The pixel format that it has unless another is asked for.
    var usualPixels: AVPixelFormat {
        let isDeep = transfer != .sdr
        let name =
            switch codec {
            case .png: isDeep ? (hasAlpha ? "rgba64be" : "rgb48be") : (hasAlpha ? "rgba" : "rgb24")
            case .prores: hasAlpha ? "yuva444p10le" : "yuv422p10le"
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
        if nearest.model == .gray { nearest.model = .yuv }
        return FrameFormat(size: even, pixels: nearest, color: color)
    }
}

/// Compresses frames into packets.
package final class VideoEncoder {
    /// The frames that it takes.
    package let format: FrameFormat
    package let description: EncoderDescription
    let codec: Codec
    private let pixels: AVPixelFormat
    private let tags: ColorTags
    private let converter = PixelConverter()
    private var frameCount = 0

    package init(_ target: VideoTarget, settings: EncodingSettings, threads: Int) throws {
        let candidates = target.codec.softwareEncoders
        guard let kind = target.codec.softwareEncoder.flatMap({ avcodec_find_encoder_by_name($0) })
        else {
            throw HalationError(
                .encoderUnavailable,
                "this build of libavcodec lacks \(candidates.listed(with: "and")), which \(target.codec) needs"
            )
        }
        codec = try Codec(kind)
        description = EncoderDescription(kind: "software", name: codec.name)
        pixels =
            try settings.pixelFormat.map { try Self.pixels(named: $0, for: kind) }
            ?? target.usualPixels
        format = try target.format(for: pixels)
        tags = ColorTags(format)
        describe(target, threads: threads)
        try configure(settings)
        try codec.open(orFailWith: .invalidSettings)
    }

    private static func pixels(named name: String, for kind: UnsafePointer<AVCodec>) throws
        -> AVPixelFormat
    {
        let wanted = av_get_pix_fmt(name.lowercased())
        var known: [AVPixelFormat] = []
        while let next = halation_pixel_formats(kind)?[known.count], next != AV_PIX_FMT_NONE {
            known.append(next)
        }
        guard wanted != AV_PIX_FMT_NONE, known.isEmpty || known.contains(wanted) else {
            let choices =
                known.isEmpty
                ? "" : " It takes \(known.prefix(16).map(\.name).listed(with: "and"))."
            throw HalationError(
                .invalidSettings,
                "\(String(cString: kind.pointee.name)) has no pixel format \(name.quoted).\(choices)"
            )
        }
        return wanted
    }

    private func describe(_ target: VideoTarget, threads: Int) {
        let context = codec.handle
        context.pointee.width = Int32(format.size.width)
        context.pointee.height = Int32(format.size.height)
        context.pointee.pix_fmt = pixels
        context.pointee.sample_aspect_ratio = AVRational(num: 1, den: 1)
        context.pointee.field_order = AV_FIELD_PROGRESSIVE
        context.pointee.framerate = target.fps.libav
        context.pointee.time_base = (1 / target.fps).libav
        // x264 keeps its cores full only with half as many threads again, which is its own default.
        context.pointee.thread_count = Int32(
            codec.name == "libx264" ? threads * 3 / 2 : min(threads, 16))
        if target.container.hasGlobalHeader { context.pointee.flags |= AV_CODEC_FLAG_GLOBAL_HEADER }
        tags.apply(to: codec)
    }

    private func configure(_ settings: EncodingSettings) throws {
        let defaults = SoftwareDefaults(encoder: codec.name, pixels: format.pixels)
        var options = defaults.options.filter { codec.hasOption($0.key) }
        if let bitrate = settings.bitrate {
            guard defaults.crf != nil else {
                throw HalationError(.invalidSettings, "\(codec.name) has no bit rate to set")
            }
            codec.handle.pointee.bit_rate = Int64(bitrate)
        } else if let crf = settings.crf ?? defaults.crf {
            options["crf"] = crf.formatted(upTo: 2)
            codec.handle.pointee.bit_rate = 0
        }
        if let preset = settings.preset, let known = defaults.presets, !known.contains(preset) {
            let hint = preset.suggestion(among: known)
            throw HalationError(
                .invalidSettings,
                "\(codec.name) has no preset \(preset.quoted).\(hint.isEmpty ? " Use \(known.listed(with: "or"))." : hint)"
            )
        }
        options["preset"] = settings.preset ?? options["preset"]
        // x265's own options are one list, to which a user's are added.
        options.merge(settings.encoderOptions) { usual, own in
            usual.contains("=") ? "\(usual):\(own)" : own
        }
        for (key, value) in options.sorted(by: { $0.key < $1.key }) {
            try codec.set(key, to: value)
        }
    }

    /// Takes the next frame, and returns any packets that are finished.
    package func encode(_ frame: Frame, asKey isKey: Bool = false) throws -> [Packet] {
        var picture = try CodecFrame(sharing: frame)
        if pixels.isLaidOut(as: frame.format.pixels) || pixels.nearest?.model == .gray {
            picture.handle.pointee.format = pixels.rawValue
        } else {
            picture = try converter.convert(picture, to: pixels)
        }
        tags.apply(to: picture)
        picture.handle.pointee.pts = Int64(frameCount)
        picture.handle.pointee.pict_type = isKey ? AV_PICTURE_TYPE_I : AV_PICTURE_TYPE_NONE
        frameCount += 1
        return timed(try codec.encode(picture))
    }

    /// The packets that the encoder still holds.
    package func finish() throws -> [Packet] {
        // Some encoders crash if they are drained without having had a frame.
        frameCount == 0 ? [] : timed(try codec.encode(nil))
    }

    private func timed(_ packets: [Packet]) -> [Packet] {
        for packet in packets {
            packet.handle.pointee.duration = 1
        }
        return packets
    }
}

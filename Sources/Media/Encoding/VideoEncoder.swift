import CHalationLibav
import HalationCore

/// Compresses frames into packets.
package final class VideoEncoder {
    /// The frames that it takes. They may also come with their chroma packed the other way.
    package let format: FrameFormat
    package internal(set) var description: EncoderDescription
    /// Whether its device has failed, so that software could still do the work.
    package private(set) var hasHardwareFailed = false
    let codec: Codec
    private let isHardware: Bool
    private let pixels: AVPixelFormat
    private let tags: ColorTags
    private let repacker = PixelConverter()
    private let converter = PixelConverter()
    private var surfaces: SurfacePool?
    private var headers: HeaderRepair?
    private var palette: Palette?
    private var gifClock: GIFClock?
    private var frameCount = 0

    /// The software encoder of the target's codec.
    package convenience init(_ target: VideoTarget, settings: EncodingSettings, threads: Int) throws
    {
        try self.init(
            EncoderKind(software: target.codec), for: target, settings: settings, threads: threads)
    }

    /// `device` is for a VA-API encoder, which needs one.
    init(
        _ kind: EncoderKind, on device: VAAPIDevice? = nil, for target: VideoTarget,
        settings: EncodingSettings, threads: Int
    ) throws {
        codec = try Codec(kind.handle)
        isHardware = kind.isHardware
        description = EncoderDescription(
            kind: device != nil ? "vaapi" : isHardware ? "other" : "software", name: codec.name,
            node: device?.path, driver: device?.driver)
        let isIndexed =
            target.codec == .gif && settings.pixelFormat.map { $0.lowercased() == "pal8" } ?? true
        pixels =
            try isIndexed
            ? target.usualPixels
            : kind.pixels(asked: settings.pixelFormat, usual: target.usualPixels)
        format = try target.format(for: pixels)
        tags = ColorTags(format)
        if isIndexed { palette = Palette() }
        if target.codec == .gif { gifClock = GIFClock(fps: target.fps) }
        if device != nil { headers = try HeaderRepair(for: codec, tags: tags) }
        describe(target, threads: threads)
        try EncoderDefaults(for: codec, kind: kind, pixels: format.pixels).apply(
            with: settings, to: target)
        surfaces = try device.map { try SurfacePool(on: $0, for: codec) }
        try codec.open(orFailWith: isHardware ? .encoderUnavailable : .invalidSettings)
    }

    /// Whether a container's header must wait for its first packet, which has the parameter sets.
    var hasHeaderInStream: Bool { headers?.findsParameterSets == true }

    private func describe(_ target: VideoTarget, threads: Int) {
        let context = codec.handle
        context.pointee.width = Int32(format.size.width)
        context.pointee.height = Int32(format.size.height)
        context.pointee.pix_fmt = palette == nil ? pixels : AV_PIX_FMT_PAL8
        context.pointee.sample_aspect_ratio = AVRational(num: 1, den: 1)
        context.pointee.field_order = AV_FIELD_PROGRESSIVE
        context.pointee.framerate = target.fps.libav
        context.pointee.time_base = (1 / target.fps).libav
        // x264 keeps its cores full only with half as many threads again, which is its own default.
        context.pointee.thread_count = Int32(
            codec.name == "libx264" ? threads * 3 / 2 : min(threads, 16))
        if target.container.hasGlobalHeader, !hasHeaderInStream {
            context.pointee.flags |= AV_CODEC_FLAG_GLOBAL_HEADER
        }
        tags.apply(to: codec)
    }

    /// Whether it must be shown all the frames before it encodes the first.
    package var needsPreview: Bool { palette != nil }

    /// Chooses a palette for the frames that `next` gives.
    package func preview(frameCount: Int, next: () throws -> Frame) throws {
        try palette?.study(frameCount: frameCount) { try picture(of: next()) }
    }

    /// Takes the next frame, and returns any packets that are finished.
    package func encode(_ frame: Frame, asKey isKey: Bool = false) throws -> [Packet] {
        defer { frameCount += 1 }
        guard gifClock?.shows(frame: frameCount) ?? true else { return [] }
        let picture = try picture(of: frame)
        picture.handle.pointee.pts = Int64(frameCount)
        return try (palette?.map(picture) ?? [picture]).flatMap { try send($0, asKey: isKey) }
    }

    /// The packets that the encoder still holds.
    package func finish() throws -> [Packet] {
        // Some encoders crash if they are drained without having had a frame.
        guard frameCount > 0 else { return [] }
        let packets = try (palette?.map(nil) ?? []).flatMap { try send($0) } + send(nil)
        return packets + [gifClock?.finish(frameCount: frameCount)].compactMap { $0 ?? nil }
    }

    /// A frame in the layout that the encoder takes.
    private func picture(of frame: Frame) throws -> CodecFrame {
        var picture = try CodecFrame(sharing: frame)
        if frame.format.pixels != format.pixels {
            picture = try repacker.convert(picture, to: format.pixels.libav)
        }
        guard pixels.isLaidOut(as: format.pixels) || pixels.nearest?.model == .gray else {
            // A palette's filters read the fourth byte as alpha, so it must be filled in.
            return try converter.convert(picture, to: palette == nil ? pixels : AV_PIX_FMT_BGRA)
        }
        picture.handle.pointee.format = pixels.rawValue
        return picture
    }

    /// Gives the codec a picture, or nil after the last.
    private func send(_ picture: CodecFrame?, asKey isKey: Bool = false) throws -> [Packet] {
        do {
            let picture = try picture.map { try surfaces?.upload($0) ?? $0 }
            if let picture {
                tags.apply(to: picture)
                picture.handle.pointee.pict_type = isKey ? AV_PICTURE_TYPE_I : AV_PICTURE_TYPE_NONE
                picture.handle.pointee.quality = codec.handle.pointee.global_quality
            }
            return try codec.encode(picture).compactMap(finished)
        } catch let error as HalationError where isHardware {
            hasHardwareFailed = true
            let place = description.node.map { "\($0): " } ?? ""
            throw HalationError(.encoderFailed, place + error.message)
        }
    }

    private func finished(_ packet: Packet) throws -> Packet? {
        try headers?.repair(packet)
        packet.handle.pointee.duration = 1
        return gifClock == nil ? packet : gifClock?.exchange(packet)
    }
}

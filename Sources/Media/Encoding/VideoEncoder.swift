import CHalationLibav
import HalationCore

/// Compresses frames into packets. One thread encodes with it at a time, and others read only what
/// is settled once it is open, which makes it `Sendable`.
package final class VideoEncoder: @unchecked Sendable {
    typealias Recipe = (
        kind: EncoderKind, device: VAAPIDevice?, target: VideoTarget, settings: EncodingSettings
    )

    /// The frames that it takes. They may also come with their chroma packed the other way.
    package let format: FrameFormat
    package internal(set) var description: EncoderDescription
    package let isHardware: Bool
    let codec: Codec
    let recipe: Recipe
    let pixels: AVPixelFormat
    /// The parameter sets that a driver wrote in its trial, if it writes its own.
    private(set) var parameterSets: [UInt8]?
    /// Shared with the encoders that are made like it.
    private var hardwareFailure = Guarded(false)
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
        let target = try target.inProfile(settings.profile)
        codec = try Codec(kind.handle)
        recipe = (kind, device, target, settings)
        isHardware = kind.isHardware
        description = EncoderDescription(
            kind: device != nil ? .vaapi : isHardware ? .other : .software, name: codec.name,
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
        try EncoderDefaults(for: codec, kind: kind, pixels: format.pixels, target: target).apply(
            with: settings, to: target)
        surfaces = try device.map { try SurfacePool(on: $0, for: codec) }
        try codec.open(orFailWith: isHardware ? .encoderUnavailable : .invalidSettings)
    }

    /// A fresh encoder whose stream joins this one's.
    package func another(threads: Int) throws -> VideoEncoder {
        let other = try blamingHardware {
            try VideoEncoder(
                recipe.kind, on: recipe.device, for: recipe.target, settings: recipe.settings,
                threads: threads)
        }
        other.parameterSets = parameterSets ?? headers?.parameterSets
        other.hardwareFailure = hardwareFailure
        return other
    }

    /// Whether its device has failed, so that software could still do the work.
    package var hasHardwareFailed: Bool { hardwareFailure.current }

    /// The error for a fault in its work, for which any device is to blame.
    package func failure(_ message: String) -> HalationError {
        hardwareFailure.withLock { $0 = isHardware }
        return HalationError(.encoderFailed, (description.node.map { "\($0): " } ?? "") + message)
    }

    private func blamingHardware<Value>(_ work: () throws -> Value) throws -> Value {
        do {
            return try work()
        } catch let error as HalationError where isHardware {
            throw failure(error.message)
        }
    }

    private func describe(_ target: VideoTarget, threads: Int) {
        codec.takePictures(in: format, rate: target.fps, tick: 1 / target.fps)
        let context = codec.handle
        context.pointee.pix_fmt = palette == nil ? pixels : AV_PIX_FMT_PAL8
        context.pointee.sample_aspect_ratio = AVRational(num: 1, den: 1)
        context.pointee.field_order = AV_FIELD_PROGRESSIVE
        // x264 keeps its cores full only with half as many threads again, which is its own default.
        context.pointee.thread_count = Int32(
            codec.name == "libx264" ? threads * 3 / 2 : min(threads, 16))
        if target.container.hasGlobalHeader, headers?.findsParameterSets != true {
            codec.useGlobalHeader()
        }
    }

    /// Whether it must be shown all the frames before it encodes the first.
    package var needsPalette: Bool { palette != nil }

    /// Chooses a palette for the frames that `next` gives.
    package func choosePalette(frameCount: Int, next: () throws -> Frame) throws {
        try palette?.study(frameCount: frameCount) { try picture(of: next()) }
    }

    /// Takes the next frame, and returns any packets that are finished. One that `isHeld` gets the
    /// quality of a picture that many others refer to, and is never a B-frame.
    package func encode(
        _ frame: Frame, asKey isKey: Bool = false, isHeld: Bool = false
    ) throws -> [Packet] {
        defer { frameCount += 1 }
        guard gifClock?.shows(frame: frameCount) ?? true else { return [] }
        let picture = try picture(of: frame)
        picture.handle.pointee.pts = Int64(frameCount)
        if isHeld { try picture.refine() }
        let type = isKey ? AV_PICTURE_TYPE_I : isHeld ? AV_PICTURE_TYPE_P : AV_PICTURE_TYPE_NONE
        return try (palette?.map(picture) ?? [picture]).flatMap { try send($0, as: type) }
    }

    /// The packets that the encoder still holds.
    package func finish() throws -> [Packet] {
        // Some encoders crash if they are drained without having had a frame.
        guard frameCount > 0 else { return [] }
        let packets = try (palette?.map(nil) ?? []).flatMap { try send($0) } + send(nil)
        return packets + [gifClock?.finish(frameCount: frameCount)].compactMap(\.self)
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
    private func send(
        _ picture: CodecFrame?, as type: AVPictureType = AV_PICTURE_TYPE_NONE
    ) throws -> [Packet] {
        try blamingHardware {
            let picture = try picture.map { try surfaces?.upload($0) ?? $0 }
            if let picture {
                tags.apply(to: picture)
                if isHardware { try recipe.target.metadata?.attach(to: picture) }
                picture.handle.pointee.pict_type = type
                picture.handle.pointee.quality = codec.handle.pointee.global_quality
            }
            return try codec.encode(picture).compactMap(finished)
        }
    }

    private func finished(_ packet: Packet) throws -> Packet? {
        try headers?.repair(packet)
        packet.handle.pointee.duration = 1
        return gifClock == nil ? packet : gifClock?.exchange(packet)
    }
}

extension CodecFrame {
    /// Lowers its quantiser by the six steps that x264 would on seeing it stand still.
    fileprivate func refine() throws {
        let size = MemoryLayout<AVRegionOfInterest>.size
        let side = try allocated(
            av_frame_new_side_data(handle, AV_FRAME_DATA_REGIONS_OF_INTEREST, size))
        let whole = AVRegionOfInterest(
            self_size: UInt32(size), top: 0, bottom: handle.pointee.height, left: 0,
            right: handle.pointee.width, qoffset: AVRational(num: -6, den: 51))
        UnsafeMutableRawPointer(side.pointee.data).storeBytes(
            of: whole, as: AVRegionOfInterest.self)
    }
}

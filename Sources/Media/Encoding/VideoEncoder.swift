import CHalationLibav
import HalationCore

/// Compresses frames into packets. One thread encodes with it at a time, and others read only what
/// is settled once it is open, which makes it `Sendable`.
package final class VideoEncoder: @unchecked Sendable {
    /// All that an encoder is opened from.
    struct Recipe {
        let kind: EncoderKind
        var target: VideoTarget
        let settings: EncodingSettings
        /// A VA-API encoder needs one, and NVENC makes its own without.
        var device: (any VideoDevice)?
        var tuning = HardwareTuning()
        var permit: FrameSharing.Permit?

        /// The frames that a hardware encoder will take, found without opening it.
        func format() throws -> FrameFormat {
            try target.format(
                for: kind.pixels(asked: settings.pixelFormat, usual: target.usualPixels))
        }
    }

    /// What is recorded once for it and for every encoder that `another` makes from it.
    private struct SharedState {
        var hasHardwareFailed = false
        var transfer = FrameTransfers.Way.none
    }

    /// The frames that it takes. They may also come with their chroma packed the other way.
    package let format: FrameFormat
    package internal(set) var description: EncoderDescription
    package let isHardware: Bool
    private(set) var codec: Codec
    let recipe: Recipe
    let pixels: AVPixelFormat
    private var sharedState = Guarded(SharedState())
    private let tags: ColorTags
    private let repacker = PixelConverter()
    private let converter = PixelConverter()
    private var surfaces: SurfaceFeed?
    private var headers: HeaderRepair?
    private var palette: Palette?
    private var gifClock: GIFClock?
    private var frameCount = 0

    /// The software encoder of the target's codec.
    package convenience init(_ target: VideoTarget, settings: EncodingSettings, threads: Int) throws
    {
        let kind = try EncoderKind(software: target.codec)
        try self.init(Recipe(kind: kind, target: target, settings: settings), threads: threads)
    }

    init(_ wanted: Recipe, threads: Int) throws {
        var recipe = wanted
        recipe.target = try wanted.target.inProfile(wanted.settings.profile)
        self.recipe = recipe
        let (kind, target, settings) = (recipe.kind, recipe.target, recipe.settings)
        let vaapi = recipe.device as? VAAPIDevice
        codec = try Codec(kind.handle)
        isHardware = kind.isHardware
        description = EncoderDescription(
            kind: vaapi != nil ? .vaapi : isHardware ? .other : .software, name: codec.name,
            node: vaapi?.path, driver: vaapi?.driver)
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
        if vaapi != nil {
            headers = try HeaderRepair(for: codec, tags: tags, padding: recipe.tuning.padding)
        }
        describe(target, threads: threads)
        try EncoderDefaults(for: codec, of: recipe, pixels: format.pixels)
            .apply(with: settings, to: target)
        try recipe.device.map(attach)
        try codec.open(orFailWith: isHardware ? .encoderUnavailable : .invalidSettings)
    }

    /// Has it take a device's surfaces, or in any other format than theirs upload for itself.
    private func attach(_ device: any VideoDevice) throws {
        guard format.pixels.isSemiPlanar else {
            codec.handle.pointee.hw_device_ctx = try device.context.newReference()
            return
        }
        let feed = try SurfaceFeed(format, on: device, permit: recipe.permit)
        codec.handle.pointee.pix_fmt = device.surfacePixels
        codec.handle.pointee.hw_frames_ctx = try feed.pool.context.newReference()
        surfaces = feed
    }

    /// A fresh encoder whose stream joins this one's. A device may refuse it while others are open,
    /// so its error is yet to be made a `failure`.
    package func another(threads: Int) throws -> VideoEncoder {
        let other = try VideoEncoder(recipe, threads: threads)
        other.sharedState = sharedState
        return other
    }

    /// Gives its session back to its device. It takes no more frames, and has no header.
    package func close() {
        if let unopened = try? Codec(recipe.kind.handle) { (codec, surfaces) = (unopened, nil) }
    }

    /// Where a renderer may leave the frames for it.
    package var exchange: (any FrameExchange)? { recipe.permit?.exchange }

    /// How frames have come to it, and to the encoders that are made like it.
    package var transfer: FrameTransfers.Way { sharedState.current.transfer }

    /// Whether its device has failed, so that software could still do the work.
    package var hasHardwareFailed: Bool { sharedState.current.hasHardwareFailed }

    /// The parameter sets that its driver has written, if that writes its own.
    var writtenParameterSets: [UInt8]? { headers?.parameterSets }

    /// The error for a fault in its work, for which any device is to blame.
    package func failure(_ message: String) -> HalationError {
        sharedState.withLock { $0.hasHardwareFailed = isHardware }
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
        let shared = try surfaces?.surface(showing: frame, audits: isKey)
        if isHardware {
            sharedState.withLock {
                $0.transfer = shared == nil || $0.transfer == .copied ? .copied : .shared
            }
        }
        let picture = try shared ?? picture(of: frame)
        picture.handle.pointee.pts = Int64(frameCount)
        if isHeld { try picture.lowerQuantizer() }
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
        var picture = try CodecFrame(sharing: frame.inMemory())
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
            let picture = try picture.map {
                try $0.pixels.isOnDevice ? $0 : surfaces?.upload($0) ?? $0
            }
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
    fileprivate func lowerQuantizer() throws {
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

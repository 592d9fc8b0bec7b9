import CHalationLibav
import HalationCore

/// A picture or a run of sound, as libav holds it.
final class CodecFrame {
    let handle: UnsafeMutablePointer<AVFrame>

    init() throws {
        handle = try allocated(av_frame_alloc())
    }

    deinit {
        var handle = Optional(handle)
        av_frame_free(&handle)
    }

    /// A picture whose samples are yet to be written.
    convenience init(size: Size, pixels: AVPixelFormat) throws {
        try self.init()
        describe(size: size, pixels: pixels)
        try av_frame_get_buffer(handle, 0).check(.outOfMemory, "make a frame")
    }

    /// A view of a packed picture with no gaps between its rows, which the caller keeps alive.
    convenience init(
        size: Size, pixels: AVPixelFormat, over bytes: UnsafeMutableRawPointer, count: Int
    ) throws {
        try self.init()
        describe(size: size, pixels: pixels)
        let stride = av_image_get_linesize(pixels, Int32(size.width), 0)
        guard Int(stride) * size.height == count else {
            throw HalationError(.unsupportedMedia, "its samples do not lie as in \(pixels.name)")
        }
        handle.pointee.data.0 = bytes.assumingMemoryBound(to: UInt8.self)
        handle.pointee.linesize.0 = stride
    }

    /// A view of one of Halation's frames, which it keeps alive for as long as libav needs it.
    convenience init(sharing frame: Frame) throws {
        try self.init()
        describe(size: frame.format.size, pixels: frame.format.pixels.libav)
        withPlanes { bases, strides in
            for (index, plane) in frame.planes.enumerated() {
                bases[index] = plane.base.assumingMemoryBound(to: UInt8.self)
                strides[index] = Int32(plane.stride)
            }
        }
        let owner = Unmanaged.passRetained(frame)
        handle.pointee.buf.0 = av_buffer_create(
            handle.pointee.data.0, 0,
            { owner, _ in owner.map { Unmanaged<Frame>.fromOpaque($0) }?.release() },
            owner.toOpaque(), AV_BUFFER_FLAG_READONLY)
        if handle.pointee.buf.0 == nil { owner.release() }
        _ = try allocated(handle.pointee.buf.0)
    }

    /// Sound at the mix's rate from sample `start` on, in the usual layout for its channels.
    convenience init(_ samples: Samples, start: Int = 0) throws {
        try self.init(soundIn: AV_SAMPLE_FMT_FLT, channels: samples.channels, start: start)
        guard !samples.isEmpty else { return }
        handle.pointee.nb_samples = Int32(samples.count)
        try av_frame_get_buffer(handle, 0).check(.outOfMemory, "make a frame")
        UnsafeMutableRawPointer(try allocated(handle.pointee.data.0))
            .initializeMemory(as: Float.self, from: samples.values, count: samples.values.count)
    }

    /// The same, with no samples yet.
    convenience init(soundIn format: AVSampleFormat, channels: Int, start: Int) throws {
        try self.init()
        handle.pointee.format = format.rawValue
        handle.pointee.sample_rate = Int32(Sound.rate)
        handle.pointee.pts = Int64(start)
        av_channel_layout_default(&handle.pointee.ch_layout, Int32(channels))
    }

    var size: Size { Size(width: Int(handle.pointee.width), height: Int(handle.pointee.height)) }
    var pixels: AVPixelFormat { AVPixelFormat(rawValue: handle.pointee.format) }
    var pixelAspect: Rational? { handle.pointee.sample_aspect_ratio.asPixelAspect }
    var isIntra: Bool { handle.pointee.pict_type.rawValue <= AV_PICTURE_TYPE_I.rawValue }
    var isInterlaced: Bool { halation_is_interlaced(handle) != 0 }

    func interlace(_ order: VideoInfo.FieldOrder) {
        halation_set_interlaced(handle, order == .topFirst ? 1 : 0)
    }

    /// Whether the decoder had to make some of it up.
    var isDamaged: Bool {
        handle.pointee.decode_error_flags != 0 || handle.pointee.flags & AV_FRAME_FLAG_CORRUPT != 0
    }

    /// The picture as Halation's own kind of frame, with no copy. `format` must describe it.
    func shared(as format: FrameFormat) throws -> Frame {
        let planes = try withPlanes { bases, strides in
            try (0..<format.pixels.planeCount).map {
                Frame.Plane(base: try allocated(bases[$0]), stride: Int(strides[$0]))
            }
        }
        return Frame(format: format, planes: planes, owner: self)
    }

    func sideData<Value: BitwiseCopyable>(_ type: AVFrameSideDataType) -> Value? {
        guard let found = av_frame_get_side_data(handle, type)?.pointee,
            found.size >= MemoryLayout<Value>.size
        else { return nil }
        return UnsafeRawPointer(found.data).loadUnaligned(as: Value.self)
    }

    private func describe(size: Size, pixels: AVPixelFormat) {
        handle.pointee.width = Int32(size.width)
        handle.pointee.height = Int32(size.height)
        handle.pointee.format = pixels.rawValue
    }

    func withPlanes<Result>(
        _ body: (UnsafeMutablePointer<UnsafeMutablePointer<UInt8>?>, UnsafeMutablePointer<Int32>)
            throws -> Result
    ) rethrows -> Result {
        let start = UnsafeMutableRawPointer(handle)
        let strides = start + (MemoryLayout<AVFrame>.offset(of: \.linesize) ?? 0)
        return try body(
            start.assumingMemoryBound(to: UnsafeMutablePointer<UInt8>?.self),
            strides.assumingMemoryBound(to: Int32.self))
    }
}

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

    var size: Size { Size(width: Int(handle.pointee.width), height: Int(handle.pointee.height)) }
    var pixels: AVPixelFormat { AVPixelFormat(rawValue: handle.pointee.format) }
    var pixelAspect: Rational? { handle.pointee.sample_aspect_ratio.asPixelAspect }
    var isIntra: Bool { handle.pointee.pict_type.rawValue <= AV_PICTURE_TYPE_I.rawValue }
    var isInterlaced: Bool { halation_is_interlaced(handle) != 0 }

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

    private func withPlanes<Result>(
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

/// Changes the layout of pictures with libswscale, for the formats that the renderers lack.
final class PixelConverter {
    private var scaler: UnsafeMutableRawPointer?

    deinit {
        halation_free_scaler(scaler)
    }

    func convert(_ frame: CodecFrame, to pixels: AVPixelFormat) throws -> CodecFrame {
        let result = try CodecFrame(size: frame.size, pixels: pixels)
        try halation_convert_frame(&scaler, frame.handle, result.handle)
            .check(.unsupportedMedia, "convert \(frame.pixels.name) to \(pixels.name)")
        return result
    }
}

extension Frame {
    /// The samples of an RGB frame, with four bytes to a pixel and no gaps between rows.
    package func packedRGBA() throws -> [UInt8] {
        let packed = try PixelConverter().convert(CodecFrame(sharing: self), to: AV_PIX_FMT_RGBA)
        defer { withExtendedLifetime(packed) {} }
        let (base, stride) = (packed.handle.pointee.data.0, Int(packed.handle.pointee.linesize.0))
        return (0..<format.size.height).flatMap { row in
            UnsafeBufferPointer(
                start: base?.advanced(by: row * stride), count: format.size.width * 4)
        }
    }
}

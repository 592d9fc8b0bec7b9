import CHalationLibav
import HalationCore

/// Surfaces of one kind in a device's memory. It grows to what its users hold at once, and is kept
/// from one clip or segment to the next.
final class SurfacePool: Sendable {
    struct Key: Hashable {
        let size: Size
        let pixels: Int32
        /// A driver may lay a surface out for what first uses it.
        let isForDecoding: Bool
    }

    typealias Store = Memo<Key, SurfacePool>

    let context: SharedBuffer

    private init(_ context: SharedBuffer) {
        self.context = context
    }

    /// The device's pool of the surfaces that a frames context describes, which is yet to start.
    static func like(
        _ wanted: SharedBuffer, on device: any VideoDevice, isForDecoding: Bool
    ) throws -> SurfacePool {
        let frames = wanted.contents(as: AVHWFramesContext.self)
        let key = Key(
            size: Size(width: Int(frames.pointee.width), height: Int(frames.pointee.height)),
            pixels: frames.pointee.sw_format.rawValue, isForDecoding: isForDecoding)
        return try device.pools.value(for: key) {
            frames.pointee.initial_pool_size = 0
            try attempt(.encoderUnavailable, "make surfaces") { av_hwframe_ctx_init(wanted.handle) }
            return SurfacePool(wanted)
        }
    }

    /// The device's pool for an encoder's frames.
    static func holding(_ format: FrameFormat, on device: any VideoDevice) throws -> SurfacePool {
        let wanted = try SharedBuffer(owning: av_hwframe_ctx_alloc(device.context.handle))
        let frames = wanted.contents(as: AVHWFramesContext.self)
        frames.pointee.format = device.surfacePixels
        frames.pointee.sw_format = format.pixels.libav
        frames.pointee.width = Int32(format.size.width)
        frames.pointee.height = Int32(format.size.height)
        return try like(wanted, on: device, isForDecoding: false)
    }

    /// A surface whose samples are yet to be written.
    func makeSurface() throws -> CodecFrame {
        let surface = try CodecFrame()
        try attempt(.encoderFailed, "make a surface") {
            av_hwframe_get_buffer(context.handle, surface.handle, 0)
        }
        return surface
    }
}

extension CodecFrame {
    /// The layout that a picture has on its device, if it is on one.
    var surfacePixels: AVPixelFormat? {
        guard let frames = handle.pointee.hw_frames_ctx?.pointee.data else { return nil }
        return UnsafeRawPointer(frames).assumingMemoryBound(to: AVHWFramesContext.self).pointee
            .sw_format
    }

    /// Another reference to a decoder's surface, with nothing of what its stream said about it.
    convenience init(showing surface: CodecFrame) throws {
        try self.init()
        let source = surface.handle.pointee
        handle.pointee.buf.0 = try allocated(av_buffer_ref(source.buf.0))
        handle.pointee.hw_frames_ctx = try allocated(av_buffer_ref(source.hw_frames_ctx))
        (handle.pointee.format, handle.pointee.data) = (source.format, source.data)
        (handle.pointee.width, handle.pointee.height) = (source.width, source.height)
    }

    /// Copies a picture from its device, once that has finished it.
    @discardableResult
    func download(into frame: Frame) throws -> Frame {
        let target = try CodecFrame(sharing: frame)
        let (status, complaint) = LibavLog.listen {
            av_hwframe_transfer_data(target.handle, handle, 0)
        }
        guard status >= 0 else { throw HardwareFault.failed(complaint ?? status.statusText) }
        return frame
    }
}

import CHalationLibav
import HalationCore

/// The pictures in a device's memory from which an encoder reads.
final class SurfacePool {
    private let context: SharedBuffer

    /// Makes surfaces in an encoder's size and pixel format, and has it take those from now on.
    init(on device: VAAPIDevice, for encoder: Codec) throws {
        context = try SharedBuffer(owning: av_hwframe_ctx_alloc(device.context.handle))
        // With no size set, the pool grows to what the encoder holds on to.
        let frames = context.contents(as: AVHWFramesContext.self)
        frames.pointee.format = AV_PIX_FMT_VAAPI
        frames.pointee.sw_format = encoder.handle.pointee.pix_fmt
        frames.pointee.width = encoder.handle.pointee.width
        frames.pointee.height = encoder.handle.pointee.height
        try attempt(.encoderUnavailable, "make surfaces") { av_hwframe_ctx_init(context.handle) }
        encoder.handle.pointee.pix_fmt = AV_PIX_FMT_VAAPI
        encoder.handle.pointee.hw_frames_ctx = try context.newReference()
    }

    func upload(_ picture: CodecFrame) throws -> CodecFrame {
        let surface = try CodecFrame()
        try attempt(.encoderFailed, "upload a frame") {
            let status = av_hwframe_get_buffer(context.handle, surface.handle, 0)
            return status < 0 ? status : av_hwframe_transfer_data(surface.handle, picture.handle, 0)
        }
        surface.handle.pointee.pts = picture.handle.pointee.pts
        return surface
    }
}

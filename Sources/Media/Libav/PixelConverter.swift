import CHalationLibav
import HalationCore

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

import CHalationJPEG
import HalationCore

extension FrameFormat {
    /// What a JPEG file holds, by JFIF. libjpeg-turbo wants whole blocks of chroma.
    package static func jpeg(_ size: Size) -> FrameFormat {
        let color = ColorSpace(matrix: .bt601, range: .full, primaries: .bt709, transfer: .sdr)
        let isEven = all(size.sides & 1 .== 0)
        return FrameFormat(size: size, pixels: isEven ? .yuv420 : PixelFormat(.yuv), color: color)
    }
}

extension Frame {
    /// A frame in `FrameFormat.jpeg`, as the bytes of a JPEG file.
    package func jpeg(quality: Int) throws -> [UInt8] {
        let compressor = try allocated(tjInitCompress())
        defer { tjDestroy(compressor) }
        var bases = planes.map {
            Optional(UnsafePointer($0.base.assumingMemoryBound(to: UInt8.self)))
        }
        let sampling = format.pixels.chromaShift == .zero ? TJSAMP_444 : TJSAMP_420
        var (bytes, count): (UnsafeMutablePointer<UInt8>?, UInt) = (nil, 0)
        defer { withExtendedLifetime(self) { tjFree(bytes) } }
        let status = tjCompressFromYUVPlanes(
            compressor, &bases, Int32(format.size.width), planes.map { Int32($0.stride) },
            Int32(format.size.height), Int32(sampling.rawValue), &bytes, &count,
            Int32(quality.clamped(to: 1...100)), 0)
        guard status == 0 else {
            let cause = String(cString: tjGetErrorStr2(compressor))
            throw HalationError(.encoderFailed, "cannot make a JPEG: \(cause)")
        }
        return Array(UnsafeBufferPointer(start: bytes, count: Int(count)))
    }
}

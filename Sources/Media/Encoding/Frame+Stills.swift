import CHalationLibav
import Glibc
import HalationCore

extension Frame {
    /// A frame in 8-bit RGB, as the bytes of a WebP file.
    package func webP() throws -> [UInt8] {
        let picture = try PixelConverter().convert(CodecFrame(sharing: self), to: AV_PIX_FMT_BGRA)
        return try Self.encoding(picture, with: "libwebp", options: ["quality": "90"])
    }

    /// A frame in 16-bit RGB, as the bytes of a PNG file. One in HDR says so in a `cICP` chunk.
    package func deepPNG() throws -> [UInt8] {
        let pixels = format.pixels.hasAlpha ? AV_PIX_FMT_RGBA64BE : AV_PIX_FMT_RGB48BE
        let picture = try CodecFrame(size: format.size, pixels: pixels)
        let (plane, count) = (picture.handle.pointee.data.0, format.pixels.hasAlpha ? 4 : 3)
        for y in 0..<format.size.height {
            let row = UnsafeMutableRawPointer(plane)?.advanced(
                by: y * Int(picture.handle.pointee.linesize.0))
            for index in 0..<format.size.width * count {
                let code = UInt16(self[component: index % count, index / count, y])
                row?.storeBytes(of: code.bigEndian, toByteOffset: 2 * index, as: UInt16.self)
            }
        }
        let file = try Self.encoding(picture, with: "png", options: ["pred": "up"])
        guard format.color.transfer.isHDR else { return file }
        // These are ITU-T H.273's numbers. The chunk follows the signature and the header.
        let chunk = Array("cICP".utf8) + [9, format.color.transfer == .pq ? 16 : 18, 0, 1]
        let checksum = ~av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), .max, chunk, chunk.count)
        let parts: [[UInt8]] = [
            [0, 0, 0, 4], chunk, withUnsafeBytes(of: checksum.bigEndian, Array.init),
        ]
        return Array(file[..<33]) + parts.joined() + file[33...]
    }

    /// A frame in 16-bit RGB, as the bytes of an OpenEXR file: premultiplied linear light in
    /// BT.709, with SDR white at 1.
    package func exr() throws -> [UInt8] {
        let (transfer, hasAlpha) = (format.color.transfer, format.pixels.hasAlpha)
        let picture = try CodecFrame(
            size: format.size, pixels: hasAlpha ? AV_PIX_FMT_GBRAPF32LE : AV_PIX_FMT_GBRPF32LE)
        let lights = (0...65_535).map { transfer.light(of: Double($0) / 65_535) }
        let matrix = ColorMatrix.converting(format.color.primaries, to: .bt709)
        let (data, stride) = (picture.handle.pointee.data, Int(picture.handle.pointee.linesize.0))
        let planes = [data.2, data.0, data.1, data.3].compactMap { UnsafeMutableRawPointer($0) }
        for y in 0..<format.size.height {
            for x in 0..<format.size.width {
                var light = SIMD3(
                    lights[self[component: 0, x, y]], lights[self[component: 1, x, y]],
                    lights[self[component: 2, x, y]])
                if transfer == .hlg {
                    light *=
                        pow((light * [0.2627, 0.6780, 0.0593]).sum(), 0.2) * 1_000
                        / ColorSpace.referenceWhite
                }
                let alpha = hasAlpha ? Double(self[component: 3, x, y]) / 65_535 : 1
                let values = SIMD4(matrix.apply(to: light), 1) * alpha
                for index in planes.indices {
                    planes[index].storeBytes(
                        of: Float(values[index]), toByteOffset: y * stride + 4 * x, as: Float.self)
                }
            }
        }
        return try Self.encoding(
            picture, with: "exr", options: ["format": "half", "compression": "zip1"])
    }

    private static func encoding(
        _ picture: CodecFrame, with name: String, options: [String: String]
    ) throws -> [UInt8] {
        let (codec, frame) = (try Codec(encoder: name), picture.handle.pointee)
        (codec.handle.pointee.width, codec.handle.pointee.height) = (frame.width, frame.height)
        codec.handle.pointee.pix_fmt = AVPixelFormat(frame.format)
        codec.handle.pointee.time_base = AVRational(num: 1, den: 1)
        for (key, value) in options { try codec.set(key, to: value) }
        try codec.open(orFailWith: .invalidSettings)
        return try (codec.encode(picture) + codec.encode(nil)).flatMap(\.bytes)
    }
}

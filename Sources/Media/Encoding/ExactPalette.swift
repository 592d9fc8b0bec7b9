import CHalationLibav
import Glibc
import HalationCore

/// The palette of a film that has few enough colours to keep them all, as titles and charts do.
/// libavfilter's would be off by one here and there, since newer versions go by way of Oklab.
///
/// Both its frames and libav's palettes have a pixel as alpha, red, green and blue, from the
/// highest byte down.
struct ExactPalette {
    /// The encoder needs a clear entry even in an opaque film, for what has not changed.
    private var indices: [UInt32: UInt8] = [0: 255]

    private static let black: UInt32 = 0xFF00_0000

    /// Adds a frame's colours, and returns whether there was room for them.
    mutating func add(_ picture: CodecFrame) -> Bool {
        var previous: UInt32 = 0
        for row in 0..<picture.size.height where !picture.repeats(row: row) {
            for pixel in picture.words(inRow: row) where pixel != previous {
                previous = pixel
                guard indices[Self.flattened(pixel)] == nil else { continue }
                guard indices.count < 256 else { return false }
                indices[Self.flattened(pixel)] = UInt8(indices.count - 1)
            }
        }
        return true
    }

    /// The frame as indices, with the palette.
    func map(_ picture: CodecFrame) throws -> CodecFrame {
        let result = try CodecFrame(size: picture.size, pixels: AV_PIX_FMT_PAL8)
        result.handle.pointee.pts = picture.handle.pointee.pts
        let entries = UnsafeMutableRawPointer(try allocated(result.handle.pointee.data.1))
            .initializeMemory(as: UInt32.self, repeating: Self.black, count: 256)
        for (color, index) in indices {
            entries[Int(index)] = color
        }
        let base = try allocated(result.handle.pointee.data.0)
        var (line, previous) = ([UInt8](), (pixel: UInt32(0), index: UInt8(255)))
        for row in 0..<picture.size.height {
            if !picture.repeats(row: row) {
                line = picture.words(inRow: row).map { pixel in
                    if pixel != previous.pixel { previous = (pixel, index(of: pixel)) }
                    return previous.index
                }
            }
            (base + row * Int(result.handle.pointee.linesize.0))
                .update(from: line, count: line.count)
        }
        return result
    }

    /// A colour that was not there when counted, as after a change of renderer, gets the nearest.
    private func index(of pixel: UInt32) -> UInt8 {
        let color = Self.flattened(pixel)
        func rank(_ entry: (key: UInt32, value: UInt8)) -> (Int, UInt8) {
            let gaps = [0, 8, 16, 24].map { (shift: UInt32) -> Int in
                Int(entry.key >> shift & 0xFF) - Int(color >> shift & 0xFF)
            }
            return (gaps.reduce(0) { $0 + $1 * $1 }, entry.value)
        }
        return indices[color] ?? indices.min { rank($0) < rank($1) }?.value ?? 255
    }

    /// A GIF's pixel is clear or opaque. libavfilter has the same threshold.
    private static func flattened(_ pixel: UInt32) -> UInt32 {
        pixel >> 24 < 128 ? 0 : pixel | black
    }
}

extension CodecFrame {
    fileprivate func words(inRow row: Int) -> UnsafeBufferPointer<UInt32> {
        let start = handle.pointee.data.0?.advanced(by: row * Int(handle.pointee.linesize.0))
        return UnsafeBufferPointer(
            start: UnsafeRawPointer(start)?.assumingMemoryBound(to: UInt32.self), count: size.width)
    }

    /// Whether a row is the same as the one above, as most are in such a film.
    fileprivate func repeats(row: Int) -> Bool {
        guard row > 0, let start = words(inRow: row).baseAddress,
            let above = words(inRow: row - 1).baseAddress
        else { return false }
        return memcmp(start, above, size.width * 4) == 0
    }
}

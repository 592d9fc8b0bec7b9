import CHalationLibav
import FoundationEssentials
import Glibc
import HalationCore

/// One regular file, as libav reads it. libav is never told its name, and so cannot take that for
/// a protocol or a pattern.
final class FileInput {
    /// Bytes that libav is given in place of the file's own, where it would misread those.
    typealias Patch = (place: Int, bytes: [UInt8])

    let handle: UnsafeMutablePointer<AVIOContext>
    private let cursor: Cursor

    private final class Cursor {
        let url: URL
        let byteCount: Int
        /// Nil from `closeFile` until the next read.
        var open: InputFile?
        var position = 0
        var bytesRead = 0
        var failure: HalationError?
        var end = Int.max
        let patches: [Patch]

        init(_ file: InputFile) {
            (url, byteCount, open) = (file.url, file.byteCount, file)
            let start = file.bytes(at: 0, count: 8)
            patches =
                start.has("ftyp", at: 4)
                ? MovieBox(file).pcmPatches
                : start.starts(with: [0x1A, 0x45, 0xDF, 0xA3])
                    ? MatroskaElement(file).joiningPatches : []
        }

        func file() throws(HalationError) -> InputFile {
            if let open { return open }
            let file = try InputFile(url)
            open = file
            return file
        }

        static func from(_ pointer: UnsafeMutableRawPointer?) -> Cursor? {
            pointer.map { Unmanaged<Cursor>.fromOpaque($0).takeUnretainedValue() }
        }

        func read(into buffer: UnsafeMutableRawPointer?, count: Int32) -> Int32 {
            do throws(HalationError) {
                if count >= 4 << 20,
                    let page = UnsafeMutableRawPointer(
                        bitPattern: Int(bitPattern: buffer) & -Int(getpagesize()))
                {
                    // This is an uncompressed frame, which is read faster from huge pages.
                    madvise(page, Int(count), MADV_HUGEPAGE)
                }
                let result = pread(
                    try file().descriptor, buffer, (end - position).clamped(to: 0...Int(count)),
                    position)
                guard result >= 0 else {
                    throw HalationError(.unreadableFile, doing: "read it", file: nil)
                }
                for (place, bytes) in patches {
                    for (index, byte) in zip((place - position)..., bytes)
                    where (0..<result).contains(index) {
                        buffer?.storeBytes(of: byte, toByteOffset: index, as: UInt8.self)
                    }
                }
                position += result
                bytesRead += result
                return result > 0 ? Int32(result) : HALATION_END
            } catch {
                failure = error
                return -EIO
            }
        }

        func seek(to offset: Int64, from whence: Int32) -> Int64 {
            if whence & AVSEEK_SIZE != 0 { return Int64(byteCount) }
            let base = whence == SEEK_END ? byteCount : whence == SEEK_CUR ? position : 0
            guard case let target = base &+ Int(offset), (0..<1 << 60).contains(target) else {
                return Int64(-EINVAL)
            }
            position = target
            return Int64(target)
        }
    }

    private static let bufferSize = 1 << 15

    init(_ file: InputFile) throws {
        LibavLog.install()
        cursor = Cursor(file)
        let buffer = try allocated(av_malloc(Self.bufferSize)).assumingMemoryBound(to: UInt8.self)
        handle = try allocated(
            avio_alloc_context(
                buffer, Int32(Self.bufferSize), 0, Unmanaged.passUnretained(cursor).toOpaque(),
                { Cursor.from($0)?.read(into: $1, count: $2) ?? -EINVAL }, nil,
                { Cursor.from($0)?.seek(to: $1, from: $2) ?? -1 }))
    }

    deinit {
        av_free(handle.pointee.buffer)
        var handle = Optional(handle)
        avio_context_free(&handle)
    }

    /// Throws if the disk failed, which libav may have taken for the file's end.
    func checkReads() throws {
        if let failure = cursor.failure { throw failure }
    }

    /// Has the file seem to end at a byte, or with nil at its own end. A seek must follow.
    func end(at byte: Int64?) {
        avio_flush(handle)
        cursor.end = byte.map(Int.init) ?? .max
    }

    /// The line that the file begins with, as far as its first `limit` bytes go.
    func firstLine(limit: Int) throws -> String {
        let bytes = try file().bytes(at: 0, count: limit)
        return String(decoding: bytes.prefix { $0 != 0x0A && $0 != 0 }, as: UTF8.self)
    }

    /// How many bytes have been read since this was last asked.
    func takeByteCount() -> Int { exchange(&cursor.bytesRead, with: 0) }

    func file() throws -> InputFile { try cursor.file() }

    /// Closes the file until libav next reads from it.
    func closeFile() {
        cursor.open = nil
    }
}

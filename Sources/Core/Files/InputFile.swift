import CHalationPOSIX
import FoundationEssentials
import Glibc

/// One regular local file, open for reading. Pipes and devices are refused: they could block
/// for ever, and cannot be read twice.
package final class InputFile: Sendable {
    package let url: URL
    package let descriptor: Int32
    package let byteCount: Int

    package init(_ url: URL) throws(HalationError) {
        try url.checkIsLocal()
        let descriptor = open(url.systemPath, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
        guard descriptor >= 0 else {
            throw HalationError(.unreadableFile, doing: "open it", file: url.displayPath)
        }
        var status = stat()
        guard fstat(descriptor, &status) == 0, status.st_mode & S_IFMT == S_IFREG else {
            close(descriptor)
            let kind = status.st_mode & S_IFMT == S_IFDIR ? "a folder" : "a pipe or a device"
            throw HalationError(.unreadableFile, "it is \(kind), not a file", file: url.displayPath)
        }
        self.url = url
        self.descriptor = descriptor
        byteCount = status.st_size
    }

    /// Refuses a file of more than `limit` bytes.
    package convenience init(_ url: URL, limit: Int) throws(HalationError) {
        try self.init(url)
        guard byteCount > limit else { return }
        throw HalationError(overByteLimit: limit).located(file: url.displayPath)
    }

    deinit {
        close(descriptor)
    }

    /// Up to `count` bytes from an offset: fewer at the file's end, and none if it cannot be read.
    package func bytes(at offset: Int, count: Int) -> [UInt8] {
        [UInt8](unsafeUninitializedCapacity: count) { bytes, found in
            found = max(pread(descriptor, bytes.baseAddress, count, offset), 0)
        }
    }

    /// All its bytes, of which the caller has checked the count.
    package func wholeContents() throws -> [UInt8] {
        var contents: [UInt8] = []
        while contents.count < byteCount {
            let part = bytes(at: contents.count, count: byteCount - contents.count)
            guard !part.isEmpty else {
                throw HalationError(.unreadableFile, "cannot read it", file: url.displayPath)
            }
            contents += part
        }
        return contents
    }

    /// A copy in memory, with zeros at some places.
    package func copy(clearing places: [Int]) throws -> InputFile {
        var bytes = bytes(at: 0, count: min(byteCount, 1 << 30))
        for place in places where place < bytes.count {
            bytes[place] = 0
        }
        let descriptor = halation_memory_file()
        defer { close(descriptor) }
        guard write(descriptor, bytes, bytes.count) == bytes.count else {
            throw HalationError(.outOfMemory, doing: "read it", file: nil)
        }
        return try InputFile(URL(filePath: "/proc/self/fd/\(descriptor)"))
    }

    /// The whole of a text file of at most `limit` bytes.
    package static func text(at url: URL, limit: Int) throws -> String {
        let file = try InputFile(url)
        return try locating(file: url.displayPath) {
            try String(readingToEndOf: file.descriptor, limit: limit)
        }
    }
}

extension String {
    /// Reads UTF-8 text of at most `limit` bytes, and leaves out any byte-order mark.
    package init(readingToEndOf descriptor: Int32, limit: Int) throws(HalationError) {
        var bytes: [UInt8] = []
        var block = [UInt8](repeating: 0, count: 1 << 16)
        while case let count = read(descriptor, &block, block.count), count != 0 {
            guard count > 0 else {
                throw HalationError(.unreadableFile, doing: "read it", file: nil)
            }
            bytes += block[..<count]
            guard bytes.count <= limit else { throw HalationError(overByteLimit: limit) }
        }
        guard memchr(bytes, 0, bytes.count) == nil else {
            throw HalationError(.syntax, "it is not UTF-8 text. Save it as UTF-8.")
        }
        self.init(decoding: bytes.trimmingPrefix("\u{FEFF}".utf8), as: UTF8.self)
    }
}

extension HalationError {
    fileprivate init(overByteLimit limit: Int) {
        self.init(.limitExceeded, "it is over the limit of \(limit >> 20) MiB")
    }
}

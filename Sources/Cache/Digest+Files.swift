import FoundationEssentials
import HalationCore

extension Digest {
    /// A file up to this size is hashed whole.
    private static let wholeLimit = 64 << 20
    private static let blockLength = 1 << 20

    /// The linker puts a hash of all the program near its start, where this digest reads.
    package static let program = Result {
        try Digest(sampling: InputFile(URL(filePath: "/proc/self/exe")))
    }

    /// Tells a file from any other, and from its own earlier states. A small one goes by its bytes
    /// and the time that it was written. Of a large one only some bytes are read, so it also goes
    /// by the time of its last change, which no program can set back.
    package init(file url: URL) throws {
        let file = try InputFile(url)
        let stamp = FileStamp(of: file)
        self =
            try file.byteCount <= Self.wholeLimit
            ? Digest(list: [Digest(contentsOf: file), "\(stamp.modified.components)"])
            : Digest(list: [Digest(sampling: file), stamp.history])
    }

    /// The hash of all of a file's bytes.
    package init(contentsOf file: InputFile) throws {
        try self.init(
            blocksAt: Array(stride(from: 0, to: file.byteCount, by: Self.blockLength)), in: file)
    }

    /// The hash of a file's size, its ends and its middle.
    package init(sampling file: InputFile) throws {
        let starts = [0, file.byteCount / 2, max(file.byteCount - Self.blockLength, 0)]
        try self.init(blocksAt: starts, in: file)
    }

    private init(blocksAt starts: [Int], in file: InputFile) throws {
        let digests = try starts.map { start in
            let bytes = file.bytes(at: start, count: Self.blockLength)
            guard !bytes.isEmpty else {
                throw HalationError(.unreadableFile, doing: "read it", file: file.url.displayPath)
            }
            return bytes.withUnsafeBytes(Digest.init)
        }
        self.init(list: [file.byteCount] + digests)
    }

    /// The hash of any number of values, by their descriptions.
    package init(list: [any CustomStringConvertible]) {
        self.init(list.map(\.description).map { "\($0.utf8.count):\($0)" }.joined())
    }
}

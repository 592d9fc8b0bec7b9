import FoundationEssentials
import Glibc
import HalationCore

extension Digest {
    /// A file up to this size is hashed whole.
    private static let wholeLimit = 4 << 20
    private static let sampleLength = 256 << 10

    /// Tells a file from any other, on every machine that sees it and under every name: by its
    /// size, the time that it was written, and its bytes or some from its ends and its middle.
    package init(file url: URL, includesTime: Bool = true) throws {
        let file = try InputFile(url)
        let (size, length) = (file.byteCount, Self.sampleLength)
        let samples =
            size <= Self.wholeLimit
            ? [(0, size)] : [0, size / 2, size - length].map { ($0, length) }
        let digests = try samples.map { start, count in
            try withUnsafeTemporaryAllocation(byteCount: count, alignment: 1) { bytes in
                let found = pread(file.descriptor, bytes.baseAddress, count, start)
                guard found >= 0 else {
                    throw HalationError(.unreadableFile, doing: "read it", file: url.displayPath)
                }
                return Digest(bytes: UnsafeRawBufferPointer(rebasing: bytes[..<found]))
            }
        }
        var status = stat()
        if includesTime { fstat(file.descriptor, &status) }
        self.init(list: [size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec] + digests)
    }

    /// The hash of any number of values, by their descriptions.
    package init(list: [any CustomStringConvertible]) {
        self.init(list.map(\.description).map { "\($0.utf8.count):\($0)" }.joined())
    }
}

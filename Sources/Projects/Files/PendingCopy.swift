import CHalationPOSIX
import FoundationEssentials
import Glibc

/// A new file in a job's folder. It is read-only, since several projects may come to share it.
final class PendingCopy {
    private let descriptor: Int32
    private let url: URL

    init(_ url: URL) throws {
        try url.deletingLastPathComponent().makeFolder()
        let descriptor = open(url.systemPath, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0o444)
        guard descriptor >= 0 else { throw Self.failure() }
        (self.url, self.descriptor) = (url, descriptor)
    }

    deinit {
        close(descriptor)
    }

    /// Takes on a file's content by a reflink, which needs no room. False if that cannot be done.
    func clone(_ file: InputFile) -> Bool { halation_clone_file(file.descriptor, descriptor) == 0 }

    func write(_ bytes: [UInt8]) throws {
        var rest = bytes[...]
        while !rest.isEmpty {
            let count = rest.withUnsafeBytes { Glibc.write(descriptor, $0.baseAddress, $0.count) }
            guard count >= 0 || errno == EINTR else { throw Self.failure() }
            rest = rest.dropFirst(max(count, 0))
        }
    }

    /// Returns once the file would outlast a power cut.
    func finish() throws {
        guard fsync(descriptor) == 0 else { throw Self.failure() }
        try url.deletingLastPathComponent().syncFolder()
    }

    private static func failure() -> HalationError {
        HalationError(.writeFailed, doing: "copy it into the library", file: nil)
    }
}

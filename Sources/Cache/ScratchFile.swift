import CHalationPOSIX
import FoundationEssentials
import Glibc
import HalationCore

/// A hidden file that lasts only as long as this object, and with it the right to all names that
/// start with its own. Its lock tells other runs that those files are no leftovers.
package final class ScratchFile: Sendable {
    package let path: String
    /// Nothing is written to it, since on an SMB share its lock would bar every other descriptor.
    private let descriptor: Int32
    private let count = Guarded(0)

    private static let suffix = ".halation-draft"

    /// Any error is about the file called `name`.
    package init(in folder: String, for name: String) throws(HalationError) {
        var (path, descriptor) = ("", Int32(-1))
        // Until the file is locked, another run may take it for a leftover and remove it.
        repeat {
            if descriptor >= 0 { close(descriptor) }
            path = "\(folder)/.\(UInt64.random(in: 0...(.max)))\(Self.suffix)"
            descriptor = open(path.systemPath, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0o666)
            guard descriptor >= 0 else {
                throw HalationError(.writeFailed, doing: "write in its folder", file: name)
            }
            flock(descriptor, LOCK_EX)
        } while access(path.systemPath, F_OK) != 0 && errno == ENOENT
        (self.path, self.descriptor) = (path, descriptor)
    }

    deinit {
        unlink(path.systemPath)
        close(descriptor)
    }

    /// A name beside the file, which is the caller's to use and to remove.
    package func makePath() -> String {
        count.withLock { count in
            count += 1
            return "\(path)-\(count)"
        }
    }

    /// Removes what killed runs left in a folder.
    static func removeLeftovers(in folder: String) {
        let names = names(in: folder)
        for name in names where name.hasPrefix(".") && name.hasSuffix(suffix) {
            // NFS gives an exclusive lock only to a writer.
            let descriptor = open(
                "\(folder)/\(name)".systemPath, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK)
            guard descriptor >= 0 else { continue }
            defer { close(descriptor) }
            guard flock(descriptor, LOCK_EX | LOCK_NB) == 0 else { continue }
            for member in names where member.hasPrefix(name) {
                remove("\(folder)/\(member)")
            }
        }
    }

    /// Removes a draft, which may be a folder of files. A link is not followed.
    static func remove(_ path: String) {
        guard unlink(path.systemPath) != 0, errno == EISDIR else { return }
        for name in names(in: path) { unlink("\(path)/\(name)".systemPath) }
        rmdir(path.systemPath)
    }

    /// The names in a folder, or none if it cannot be read.
    static func names(in folder: String) -> [String] {
        URL(filePath: folder).entries ?? []
    }
}

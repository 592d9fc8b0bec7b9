import FoundationEssentials
import Glibc

extension URL {
    /// Makes this folder, and those that lead to it.
    func makeFolder() throws {
        guard !exists else { return }
        let parent = deletingLastPathComponent()
        try parent.makeFolder()
        guard mkdir(systemPath, 0o700) == 0 || errno == EEXIST else {
            throw HalationError(.writeFailed, doing: "make the folder", file: displayPath)
        }
        try parent.syncFolder()
    }

    /// Makes the names in this folder outlast a power cut.
    func syncFolder() throws {
        let descriptor = open(systemPath, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
        defer { close(descriptor) }
        // Some network file systems cannot sync a folder, and do not need to.
        guard descriptor >= 0, fsync(descriptor) == 0 || errno == EINVAL else {
            throw HalationError(.writeFailed, doing: "write in it", file: displayPath)
        }
    }

    func move(to target: URL) throws {
        guard rename(systemPath, target.systemPath) == 0 else {
            throw HalationError(.writeFailed, doing: "move it", file: displayPath)
        }
    }
}

import CHalationPOSIX
import FoundationEssentials
import Glibc

/// A folder for unfinished work. Its lock tells other processes that the work still goes on, and
/// the system lifts that lock however this process ends.
final class Job: Sendable {
    let name: String
    let url: URL
    private let descriptor: Int32

    /// Starts a job. Jobs are only started and taken over within a transaction that writes, so
    /// none is taken for dead before it has its lock.
    convenience init(in catalog: Catalog) throws {
        let name = String.randomID()
        try URL(path: name, in: catalog.folder.jobs).makeFolder()
        try self.init(takingOver: name, in: catalog)
    }

    /// Throws if the job is still running.
    init(takingOver name: String, in catalog: Catalog) throws {
        let url = URL(path: name, in: catalog.folder.jobs)
        let descriptor = open(url.path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)
        guard descriptor >= 0, flock(descriptor, LOCK_EX | LOCK_NB) == 0 else {
            defer { close(descriptor) }
            throw HalationError(.writeFailed, doing: "lock it", file: url.displayPath)
        }
        (self.name, self.url, self.descriptor) = (name, url, descriptor)
    }

    deinit {
        close(descriptor)
    }

    /// A path in the job's folder that nothing has yet.
    func newPath() -> URL { URL(path: .randomID(), in: url) }

    /// Removes the folder with all that is in it. What stays is for the next tidying.
    func end() {
        try? FileManager.default.removeItem(at: url)
    }
}

import FoundationEssentials
import Glibc
import HalationCore

extension FileStore {
    /// A folder for work that several processes do one after another. What is added to it is not
    /// evicted until it is released, or has been left alone for a week.
    package struct Hold: Sendable {
        fileprivate let store: FileStore
        fileprivate let name: String

        package var folder: URL { URL(filePath: "\(store.root ?? "/dev/null")/\(name)") }

        /// Makes the folder, or says why the cache cannot be written.
        package func open() throws {
            try store.makeFolder(name)
        }

        package func add(_ lease: Lease, as key: Key) throws {
            let path = "\(try store.makeFolder(name))/\(key.digest)"
            unlink(path)
            // Without hard links nothing is held, which at worst costs the time to make it again.
            link(lease.url.path, path)
        }

        package func release() {
            try? FileManager.default.removeItem(at: folder)
        }
    }

    private static let heldFolder = ".held"
    static let longestHold = Duration.seconds(7 * 86_400)

    package func hold(_ name: Digest) -> Hold { hold(named: name.description) }

    func releaseHolds(idleFor limit: Duration) {
        guard let root else { return }
        for name in ScratchFile.names(in: "\(root)/\(Self.heldFolder)") where name.isDigest {
            let hold = hold(named: name)
            var status = stat()
            guard lstat(hold.folder.path, &status) == 0 else { continue }
            if .seconds(max(time(nil) - status.st_mtim.tv_sec, 0)) >= limit { hold.release() }
        }
    }

    private func hold(named name: String) -> Hold {
        Hold(store: self, name: "\(Self.heldFolder)/\(name)")
    }
}

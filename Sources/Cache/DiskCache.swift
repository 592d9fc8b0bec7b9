import FoundationEssentials
import Glibc

/// Small results kept between runs, each in a file named by the hash of what decides it.
///
/// It only ever saves time: an entry that is missing, damaged or cannot be written is made again.
package struct DiskCache: Sendable {
    private let folder: URL?

    /// A cache in `folder`, or one that keeps nothing if that is nil.
    package init(folder: URL?) {
        self.folder = folder
    }

    /// A cache for one kind of entry, in a folder of that name.
    package func section(_ name: String) -> DiskCache {
        DiskCache(folder: folder?.appending(path: name))
    }

    package var usage: FileStore.Usage { FileStore.Usage(entries) }

    package func clear() {
        for entry in entries { unlink(entry.path) }
    }

    private var entries: [CacheEntry] { folder.map { CacheEntry.all(in: $0.path) } ?? [] }

    package func load(_ key: Digest) -> [UInt8]? {
        guard let folder, let entry = try? Data(contentsOf: folder.appending(path: "\(key)")) else {
            return nil
        }
        let contents = Array(entry.dropFirst(16))
        return entry.starts(with: contents.withUnsafeBytes(Digest.init).bytes) ? contents : nil
    }

    package func store(_ contents: [UInt8], for key: Digest) {
        guard let folder else { return }
        try? FileManager.default.createDirectory(
            at: folder, withIntermediateDirectories: true, attributes: [.posixPermissions: 0o700])
        try? Data(contents.withUnsafeBytes(Digest.init).bytes + contents)
            .write(to: folder.appending(path: "\(key)"), options: .atomic)
    }
}

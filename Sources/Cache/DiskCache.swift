import FoundationEssentials

/// Small results kept between runs, each in a file named by the hash of what decides it.
///
/// It only ever saves time: an entry that is missing, damaged or cannot be written is made again.
package struct DiskCache: Sendable {
    private let folder: URL?
    private let largeFiles: FileStore

    /// A cache in `folder`, or one that keeps nothing if that is nil.
    package init(folder: URL?) {
        self.folder = folder
        largeFiles = FileStore(folder: folder)
    }

    /// The large files that are kept beside these, in at most `size` bytes.
    package func files(limitedTo size: Int?) -> FileStore {
        var files = largeFiles
        files.size = size
        return files
    }

    /// A cache for one kind of entry, in a folder of that name.
    package func section(_ name: String) -> DiskCache {
        DiskCache(folder: folder?.appending(path: name))
    }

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

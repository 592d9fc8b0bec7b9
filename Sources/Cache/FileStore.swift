import FoundationEssentials
import Glibc
import HalationCore

/// Large files kept between runs, each named by the hash of what decides it. Any number of
/// processes may share a store. Once it is over its size, the least recently used files go.
///
/// A file in use has a second name, a hard link. That takes no descriptor, shows in its link count
/// that it is needed, and keeps its bytes even if it is removed meanwhile.
package struct FileStore: Sendable {
    package struct Key: Hashable, Sendable {
        /// The kind of file, such as `segments`, which names its folder.
        package let section: String
        package let digest: Digest

        package init(_ section: String, _ digest: Digest) {
            self.section = section
            self.digest = digest
        }
    }

    /// A file that is not evicted, by any process, while this object lives.
    package final class Lease: Sendable {
        /// Where to read it. Each lease has a name of its own for the file, which goes with it.
        package let url: URL
        /// Nil where the file has no second name, as on a disk that is read-only.
        private let scratch: ScratchFile?

        init(path: String, scratch: ScratchFile?) {
            url = URL(filePath: path, directoryHint: .notDirectory)
            self.scratch = scratch
        }

        deinit {
            if scratch != nil { unlink(url.path) }
        }
    }

    /// A file that is being written. Without `commit`, nothing is left of it.
    package struct Draft: Sendable {
        fileprivate let store: FileStore
        fileprivate let key: Key
        fileprivate let file: Lease

        /// Where to write.
        package var path: String { file.url.path }

        /// Makes the file appear whole under its key, in place of any other. One whose reader
        /// would notice the damage of a power cut need not wait for the disk.
        @discardableResult
        package func commit(waitsForDisk: Bool = true) throws -> Lease {
            let written = try InputFile(file.url)
            if waitsForDisk, fsync(written.descriptor) != 0 { throw store.failure() }
            try store.makeFolder(key.section)
            let lease = try store.pin(path)
            guard rename(path, store.path(of: key)) == 0 else { throw store.failure() }
            store.charge(written.byteCount)
            return lease ?? Lease(path: store.path(of: key), scratch: nil)
        }
    }

    struct State {
        weak var scratch: ScratchFile?
        /// How many bytes may be added before the store is measured again.
        var room = 0
    }

    /// Nil for a store that keeps nothing.
    let root: String?
    let size: Int?
    let state = Guarded(State())

    static let workFolder = ".work"

    /// A store in the cache's `folder`, of at most `size` bytes. Nil means 10 GiB, or a tenth of
    /// the free space if that is less.
    package init(folder: URL?, size: Int? = nil) {
        root = folder?.appending(path: "files-v1").path
        self.size = size
    }

    /// The file of that key, if there is one. It now counts as the most recently used.
    package func lease(_ key: Key) -> Lease? {
        let path = path(of: key)
        guard root != nil, access(path, R_OK) == 0 else { return nil }
        utimes(path, nil)
        if let lease = try? pin(path) { return lease }
        return access(path, R_OK) == 0 ? Lease(path: path, scratch: nil) : nil
    }

    /// Starts a file, or says why the cache cannot be written.
    package func draft(_ key: Key) throws -> Draft {
        let scratch = try scratch()
        return Draft(store: self, key: key, file: Lease(path: scratch.makePath(), scratch: scratch))
    }

    /// Writes a file whole, if it can. It is for what can always be made again.
    package func keep(_ contents: Data, as key: Key, waitsForDisk: Bool) {
        guard let draft = try? draft(key), (try? contents.write(to: draft.file.url)) != nil else {
            return
        }
        _ = try? draft.commit(waitsForDisk: waitsForDisk)
    }

    /// A small file's bytes, which are made now unless they have been kept.
    package func bytes(for key: Key, orMake make: () throws -> [UInt8]) rethrows -> [UInt8] {
        if let lease = lease(key), let kept = try? Data(contentsOf: lease.url) {
            return Array(kept)
        }
        let bytes = try make()
        keep(Data(bytes), as: key, waitsForDisk: true)
        return bytes
    }

    /// Forgets a file. Those who have a lease on it can still read it.
    package func remove(_ key: Key) {
        if root != nil { unlink(path(of: key)) }
    }

    /// Throws if its folder cannot be written in, or made. It makes nothing.
    package func checkIsWritable() throws {
        var folder = URL(filePath: root ?? "/")
        while access(folder.path + "/.", W_OK) != 0 {
            guard errno == ENOENT else { throw failure() }
            folder.deleteLastPathComponent()
        }
    }

    func path(of key: Key) -> String { "\(root ?? "")/\(key.section)/\(key.digest)" }

    /// Gives a file a second name, unless its file system has no hard links.
    private func pin(_ path: String) throws -> Lease? {
        let scratch = try scratch()
        let name = scratch.makePath()
        return link(path, name) == 0 ? Lease(path: name, scratch: scratch) : nil
    }

    private func scratch() throws -> ScratchFile {
        try state.withLock { state in
            if let scratch = state.scratch { return scratch }
            let folder = try makeFolder(Self.workFolder)
            let scratch = try ScratchFile(in: folder, for: folder)
            state.scratch = scratch
            return scratch
        }
    }

    /// Makes a folder of the store, and those above it, for this user alone.
    @discardableResult
    func makeFolder(_ name: String) throws -> String {
        guard let root else {
            throw HalationError(
                .writeFailed, "there is no cache folder. Name one with --cache-dir.")
        }
        let folder = "\(root)/\(name)"
        guard access(folder, F_OK) != 0 else { return folder }
        var path = ""
        for part in folder.split(separator: "/") {
            path += "/\(part)"
            guard mkdir(path, 0o700) == 0 || access(path, F_OK) == 0 else { throw failure() }
        }
        // By the Cache Directory Tagging Specification, backups leave such a folder out.
        try? Data("Signature: 8a477f597d28d172789f06886806bc55\n".utf8)
            .write(to: URL(filePath: "\(root)/CACHEDIR.TAG"), options: .withoutOverwriting)
        return folder
    }

    func failure() -> HalationError {
        HalationError(.writeFailed, doing: "write to the cache", file: root)
    }
}

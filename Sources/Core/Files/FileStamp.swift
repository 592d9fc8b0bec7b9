import FoundationEssentials
import Glibc

/// What tells one state of a file from another, without reading it.
package struct FileStamp: Hashable, Sendable, CustomStringConvertible {
    private var inode: ino_t
    private var byteCount: Int
    package private(set) var modified: Duration
    /// When its contents or its attributes last changed. Unlike the time of modification, no
    /// program can set this back.
    private var changed: Duration

    /// Nil if there is no such file.
    package init?(_ url: URL) {
        self.init(path: url.path)
    }

    package init?(path: String) {
        var status = stat()
        guard stat(path.systemPath, &status) == 0 else { return nil }
        self.init(status)
    }

    package init(of file: InputFile) {
        var status = stat()
        fstat(file.descriptor, &status)
        self.init(status)
    }

    private init(_ status: stat) {
        (inode, byteCount) = (status.st_ino, status.st_size)
        modified = .seconds(status.st_mtim.tv_sec) + .nanoseconds(status.st_mtim.tv_nsec)
        changed = .seconds(status.st_ctim.tv_sec) + .nanoseconds(status.st_ctim.tv_nsec)
    }

    /// Its size and its times, which are the same on all machines that share its disk.
    package var history: String { "\(byteCount) \(modified.components) \(changed.components)" }

    /// Whether the file has been written to, or another put in its place. A new mode or a new link
    /// is neither, and nor is the new number that a network disk may give it.
    package func isRewritten(since old: FileStamp) -> Bool {
        byteCount != old.byteCount || modified != old.modified
            || (inode != old.inode && changed != old.changed)
    }

    package func isLater(than date: Date) -> Bool { changed > .seconds(date.timeIntervalSince1970) }

    /// A stamp that changes when either of two does.
    package func joined(with other: FileStamp) -> FileStamp {
        var stamp = self
        stamp.inode = inode &* 31 &+ other.inode
        stamp.byteCount &+= other.byteCount
        stamp.modified += other.modified
        stamp.changed = max(changed, other.changed)
        return stamp
    }

    package var description: String { "\(inode) \(byteCount) \(changed.components)" }
}

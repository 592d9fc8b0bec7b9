import FoundationEssentials
import Glibc

/// What tells one state of a file from another, without reading it.
package struct FileStamp: Hashable, Sendable, CustomStringConvertible {
    private var inode: ino_t
    private var byteCount: Int
    /// When its contents or its attributes last changed. Unlike the time of modification, no
    /// program can set this back.
    private var changed: Duration

    /// Nil if there is no such file.
    package init?(_ url: URL) {
        var status = stat()
        guard stat(url.path, &status) == 0 else { return nil }
        (inode, byteCount) = (status.st_ino, status.st_size)
        changed = .seconds(status.st_ctim.tv_sec) + .nanoseconds(status.st_ctim.tv_nsec)
    }

    package func isLater(than date: Date) -> Bool { changed > .seconds(date.timeIntervalSince1970) }

    /// A stamp that changes when either of two does.
    package func joined(with other: FileStamp) -> FileStamp {
        var stamp = self
        stamp.inode = inode &* 31 &+ other.inode
        stamp.byteCount &+= other.byteCount
        stamp.changed = max(changed, other.changed)
        return stamp
    }

    package var description: String { "\(inode) \(byteCount) \(changed.components)" }
}

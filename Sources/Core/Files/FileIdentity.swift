import FoundationEssentials
import Glibc

/// What makes a file the same one under any of its names.
package struct FileIdentity: Hashable {
    private let device: dev_t
    private let inode: ino_t

    /// Nil if there is no such file.
    package init?(_ url: URL) {
        var status = stat()
        guard stat(url.systemPath, &status) == 0 else { return nil }
        (device, inode) = (status.st_dev, status.st_ino)
    }
}

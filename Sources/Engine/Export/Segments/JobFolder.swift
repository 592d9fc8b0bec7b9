import FoundationEssentials
import HalationCache

/// A folder in the cache for the script and the logs of a cluster's job. Unless it is removed, it
/// stays for a week.
package struct JobFolder: Sendable {
    private let hold: FileStore.Hold

    package init(in cacheFolder: URL?) throws {
        hold = FileStore(folder: cacheFolder).hold(Digest(UUID().uuidString))
        try hold.open()
    }

    package var url: URL { hold.folder }

    package func remove() {
        hold.release()
    }
}

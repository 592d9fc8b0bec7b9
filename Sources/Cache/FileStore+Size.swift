import Glibc
import HalationCore

/// A file of the cache, as it was found on the disk.
struct CacheEntry {
    let path: String
    let status: stat

    var isInUse: Bool { status.st_nlink > 1 }
    var lastUse: (Int, Int) { (status.st_mtim.tv_sec, status.st_mtim.tv_nsec) }

    /// The files in a folder that are named by a hash. No others are Halation's to remove.
    static func all(in folder: String) -> [CacheEntry] {
        ScratchFile.names(in: folder).compactMap { name in
            var status = stat()
            guard name.isDigest,
                lstat("\(folder)/\(name)", &status) == 0, status.st_mode & S_IFMT == S_IFREG
            else { return nil }
            return CacheEntry(path: "\(folder)/\(name)", status: status)
        }
    }
}

extension String {
    var isDigest: Bool { utf8.count == 32 && allSatisfy(\.isHexDigit) }
}

extension FileStore {
    package struct Usage: Hashable, Sendable {
        package let files: Int
        package let bytes: Int

        init(_ entries: [CacheEntry]) {
            files = entries.count
            bytes = entries.reduce(0) { $0 + $1.status.st_size }
        }
    }

    /// What each section holds.
    package var usage: [String: Usage] { entries.mapValues(Usage.init) }

    /// How many bytes the store may hold.
    package var limit: Int { limit(holding: usage.values.reduce(0) { $0 + $1.bytes }) }

    /// Removes every file. Those who have a lease on one can still read it.
    package func clear() throws {
        removeLeftovers()
        releaseHolds(idleFor: .zero)
        for entry in entries.values.joined() where unlink(entry.path) != 0 && errno != ENOENT {
            throw failure()
        }
    }

    /// Evicts what is over the limit and not in use. A commit does this by itself.
    package func trim() {
        removeLeftovers()
        releaseHolds(idleFor: Self.longestHold)
        var found = Array(entries.values.joined())
        let limit = limit(holding: Usage(found).bytes)
        // A file that could not stay even alone must not take all the others with it.
        let fitting = found.partition { $0.status.st_size <= limit }
        for entry in found[..<fitting] where !entry.isInUse { unlink(entry.path) }
        found.removeFirst(fitting)
        var bytes = Usage(found).bytes
        // Some slack is left, or a full store would be measured anew for each file.
        let goal = bytes > limit ? limit - limit / 10 : limit
        for entry in found.sorted(by: { $0.lastUse < $1.lastUse })
        where bytes > goal && !entry.isInUse && unlink(entry.path) == 0 {
            bytes -= entry.status.st_size
        }
        state.withLock { $0.room = bytes > limit ? bytes / 10 : limit - bytes }
    }

    func charge(_ bytes: Int) {
        let isOver = state.withLock { state in
            state.room -= bytes
            return state.room < 0
        }
        if isOver { trim() }
    }

    private func removeLeftovers() {
        guard let root else { return }
        ScratchFile.removeLeftovers(in: "\(root)/\(Self.workFolder)")
    }

    private var entries: [String: [CacheEntry]] {
        guard let root, access("\(root)/CACHEDIR.TAG", F_OK) == 0 else { return [:] }
        let sections = ScratchFile.names(in: root).filter { !$0.hasPrefix(".") }
        return Dictionary(
            uniqueKeysWithValues: sections.map { ($0, CacheEntry.all(in: "\(root)/\($0)")) }
        ).filter { !$0.value.isEmpty }
    }

    /// The store's own bytes count as free, so that its limit does not shrink as it fills.
    private func limit(holding bytes: Int) -> Int {
        if let size { return max(size, 0) }
        var (path, disk) = ((root ?? "")[...], statvfs())
        while statvfs(path + "/", &disk) != 0, let slash = path.lastIndex(of: "/") {
            path = path[..<slash]
        }
        let free = Double(disk.f_bavail) * Double(disk.f_frsize)
        return Int(min(Double(10 << 30), (free + Double(bytes)) / 10))
    }
}

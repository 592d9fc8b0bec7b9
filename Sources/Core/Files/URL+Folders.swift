import FoundationEssentials
import Glibc

extension URL {
    /// The names in a folder, or nil if it cannot be listed.
    package var entries: [String]? {
        guard let folder = opendir(systemPath) else { return nil }
        defer { closedir(folder) }
        let offset = MemoryLayout<dirent>.offset(of: \.d_name) ?? 0
        var names: [String] = []
        while let entry = readdir(folder) {
            let name = UnsafeRawPointer(entry).advanced(by: offset)
            names.append(String(systemPath: name.assumingMemoryBound(to: CChar.self)))
        }
        return names.filter { $0 != "." && $0 != ".." }
    }

    /// The files in this folder and in those inside it, without hidden ones and those in `skipped`.
    /// A folder that cannot be listed counts as a file. `select` picks and orders each one's names.
    package func descendants(
        outside skipped: URL? = nil, group: ThreadGroup,
        select: ([String], _ folder: URL) -> [String] = { names, _ in names.sorted() }
    ) throws -> [URL] {
        var seen = Set([skipped?.path])
        func files(at url: URL) throws -> [URL] {
            try group.checkCancellation()
            guard let names = url.entries else { return [url] }
            // Links may lead in a circle.
            guard seen.insert(url.resolved.path).inserted else { return [] }
            return try select(names.filter { !$0.hasPrefix(".") }, url)
                .flatMap { try files(at: URL(path: $0, in: url)) }
        }
        return try files(at: self)
    }
}

import FoundationEssentials
import Glibc

/// The folders and files that may be read on behalf of someone who may not read all the rest.
package struct Confinement: Sendable {
    /// The parts of each allowed path, with its links resolved. Nil allows everything.
    private let allowed: [[String]]?

    /// As many links as Linux follows in one path.
    private static let linkLimit = 40

    /// Allows only what `urls` name or hold, or everything if that is nil.
    package init(to urls: [URL]?) {
        allowed = urls?.compactMap { Self.resolve($0) { _ in true } }
    }

    /// Whether a file lies within bounds. The answer is the same whether or not it exists.
    package func allows(_ url: URL) -> Bool {
        guard let allowed else { return true }
        // A detour through any other folder would tell whether that one exists.
        let parts = Self.resolve(url) { folder in
            allowed.contains { folder.starts(with: $0) || $0.starts(with: folder) }
        }
        return parts.map { parts in allowed.contains(where: parts.starts) } ?? false
    }

    package func check(_ url: URL) throws(HalationError) {
        guard !allows(url) else { return }
        throw HalationError(
            .forbiddenFile,
            "\(url.displayPath) is outside the folders and files that may be read here")
    }

    /// The parts of the path that the system would reach, taking what is missing for a folder.
    /// It is nil for a loop of links, or a `..` out of a folder that `mayLeave` turns down.
    private static func resolve(_ url: URL, mayLeave: ([String]) -> Bool) -> [String]? {
        var pending = url.path.split(separator: "/").reversed().map(String.init)
        var (parts, links) = ([String](), 0)
        while let part = pending.popLast() {
            if part == "." { continue }
            if part == ".." {
                guard mayLeave(parts) else { return nil }
                parts = parts.dropLast()
                continue
            }
            let path = "/" + (parts + [part]).joined(separator: "/")
            var bytes = [CChar](repeating: 0, count: Int(PATH_MAX) + 1)
            guard readlink(path.systemPath, &bytes, Int(PATH_MAX)) > 0 else {
                parts.append(part)
                continue
            }
            let target = String(systemPath: bytes)
            links += 1
            guard links <= linkLimit else { return nil }
            if target.hasPrefix("/") { parts = [] }
            pending += target.split(separator: "/").reversed().map(String.init)
        }
        return parts
    }
}

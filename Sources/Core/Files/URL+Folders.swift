import FoundationEssentials

extension URL {
    /// The names in a folder, or nil if it cannot be listed.
    package var entries: [String]? { try? FileManager.default.contentsOfDirectory(atPath: path) }

    /// Whether it is one of the notes, indexes and thumbnails that lie beside footage.
    package var isSidecar: Bool {
        "aae bdm bin cpi db ini json lrf lrv md mpl otio pdf thm txt xml xmp".split(separator: " ")
            .contains(pathExtension.lowercased()[...])
    }

    /// The files in this folder and in those inside it, with `2.mov` before `10.mov`. Hidden ones
    /// and those in `skipped` are left out. A folder that cannot be listed counts as a file.
    package func descendants(outside skipped: URL? = nil, group: ThreadGroup) throws -> [URL] {
        var seen = Set([skipped?.path])
        func files(at url: URL) throws -> [URL] {
            try group.checkCancellation()
            guard let names = url.entries else { return [url] }
            // Links may lead in a circle.
            guard seen.insert(url.resolvingSymlinksInPath().path).inserted else { return [] }
            return try names.filter { !$0.hasPrefix(".") }.map { ($0.sortKey, $0) }.sorted(by: <)
                .flatMap { try files(at: URL(path: $1, in: url)) }
        }
        return try files(at: self)
    }
}

extension String {
    /// The text in lower case, with its numbers made equally long.
    fileprivate var sortKey: String {
        var (key, digits) = ("", "")
        for letter in lowercased() + " " {
            guard !letter.isNumber else {
                digits.append(letter)
                continue
            }
            key += (digits.isEmpty ? "" : digits.padded(toLength: 20, onLeftWith: "0")) + [letter]
            digits = ""
        }
        return key
    }
}

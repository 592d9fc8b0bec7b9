import FoundationEssentials

extension URL {
    /// The files that a source is made of: itself, or the images of a sequence.
    func members() throws -> [URL] {
        guard !exists, let name = SequenceName(self) else { return [self] }
        let images = try ImageSequence(name)
        return (0..<images.count).map { images[$0] }
    }

    /// Whether the file, or the image sequence, is there.
    var isPresent: Bool { (try? members().first?.exists) == true }

    /// The same file by a path with no `..` and no link to a folder. It keeps its own name.
    var settled: URL {
        URL(path: lastPathComponent, in: deletingLastPathComponent().resolvingSymlinksInPath())
    }

    /// The files in this folder and in those inside it, with `2.mov` before `10.mov`. Hidden ones
    /// and the library's own are left out. A folder that cannot be listed counts as a file.
    func descendants(outside library: LibraryFolder, group: ThreadGroup) throws -> [URL] {
        var seen = [library.url.path] as Set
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

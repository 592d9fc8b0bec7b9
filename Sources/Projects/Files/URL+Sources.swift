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
        URL(path: lastPathComponent, in: deletingLastPathComponent().resolved)
    }
}

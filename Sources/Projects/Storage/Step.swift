import FoundationEssentials

/// A timeline in the form in which a project's history keeps it.
struct Step: Sendable {
    /// Its JSON, with the library's own files named from the library's folder.
    let text: String
    /// What that text reads back as.
    let timeline: Timeline
    /// The paths that it names, as the library's records have them.
    let files: [String]

    init(_ original: Timeline, in folder: LibraryFolder) throws {
        var files: Set<String> = []
        var stored = original.rewritingReferences { name in
            guard let url = name.file else { return name.text }
            let path = folder.path(of: url)
            files.insert(path)
            // These two are URLs, which become relative as they are written.
            return [.source, .inputLut].contains(name.role) ? name.text : path
        }
        stored.setFolder(folder.url)
        self.files = files.sorted()
        text = stored.json(relativeTo: folder.url)
        guard text.utf8.count <= Limits.timelineBytes else {
            throw HalationError(
                .limitExceeded,
                "the timeline is over the limit of \(Limits.timelineBytes >> 20) MiB")
        }
        // What could not be read again must not replace what can.
        timeline = try folder.timeline(from: text)
    }
}

extension Timeline {
    /// Makes its paths, and those of the timelines in it, count from one folder.
    fileprivate mutating func setFolder(_ folder: URL) {
        self.folder = folder
        for list in [\Timeline.clips, \.layers] {
            for index in self[keyPath: list].indices {
                self[keyPath: list][index].timeline?.setFolder(folder)
            }
        }
    }
}

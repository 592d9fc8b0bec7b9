import FoundationEssentials

extension Catalog {
    /// Brings a library from version 1, in which a source ended with its picture and joined
    /// recordings were cut short. Each clip gets the end that it had, so that no layer moves.
    func migrateFromVersion1() throws {
        var ends: [URL: Time?] = [:]
        for row in try run("SELECT project, number, timeline FROM steps") {
            guard var timeline = try? folder.timeline(from: row.text("timeline")) else { continue }
            let isChanged = try timeline.trimClips { url in
                if let known = ends[url] { return known }
                let end = try remeasure(url)
                ends[url] = end
                return end
            }
            guard isChanged else { continue }
            try put(
                Step(timeline, in: folder), number: row.integer("number"), in: row.text("project"))
        }
        for row in try run("SELECT path FROM files WHERE kind IN ('video', 'sound')")
        where ends[folder[row.text("path")]] == nil {
            _ = try remeasure(folder[row.text("path")])
        }
    }

    /// Records a source's length anew, and returns the old one if that may be shorter.
    private func remeasure(_ url: URL) throws -> Time? {
        let path = folder.path(of: url)
        let recorded = try run("SELECT duration FROM files WHERE path = \(path)").first?["duration"]
            .flatMap(Time.init)
        // A sequence's length follows the film's rate.
        guard url.exists || SequenceName(url) == nil else { return nil }
        guard let info = try? SourceInfo(probing: url), let duration = info.duration else {
            return recorded
        }
        try run("UPDATE files SET duration = \(duration.description) WHERE path = \(path)")
        return (recorded ?? info.pictureEnd).flatMap { $0 < duration ? $0 : nil }
    }
}

extension Timeline {
    /// Ends each clip no later than `end` says of its source, and returns whether any has changed.
    fileprivate mutating func trimClips(to end: (URL) throws -> Time?) rethrows -> Bool {
        var isChanged = false
        for list in [\Timeline.clips, \.layers] {
            for index in self[keyPath: list].indices {
                var clip = self[keyPath: list][index]
                if try clip.timeline?.trimClips(to: end) == true { isChanged = true }
                let asked =
                    clip.out ?? (clip.loop ? nil : clip.duration.map { clip.in + $0 * clip.speed })
                if clip.speed != 0, let end = try clip.source.flatMap(end), end > clip.in,
                    asked.map({ $0 > end }) ?? true
                {
                    (clip.out, clip.duration, isChanged) = (
                        end, clip.loop ? clip.duration : nil, true
                    )
                }
                self[keyPath: list][index] = clip
            }
        }
        return isChanged
    }
}

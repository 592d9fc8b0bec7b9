import FoundationEssentials

/// A linked file that was missing, and where `ProjectLibrary.relink(in:)` found it.
public struct Relink: Hashable, Sendable {
    /// Where it was.
    public let old: URL
    /// Where it is now, or nil if it was not found.
    public let new: URL?
}

extension ProjectLibrary {
    /// Looks in a folder, and in those inside it, for the linked files that have gone. It knows
    /// them by their content, whatever they are called now. All projects and undo steps are
    /// updated.
    @discardableResult
    public func relink(in folder: URL) async throws -> [Relink] {
        try await onDedicatedThread("relink") { [self] group in
            guard folder.entries != nil else {
                throw HalationError(
                    .unreadableFile, "it is not a folder that can be read", file: folder.displayPath
                )
            }
            let lost = try transaction(writes: false) {
                try $0.run("SELECT path, fingerprint FROM files WHERE digest IS NULL ORDER BY path")
            }.filter { !layout[$0.text("path")].isPresent }
            guard !lost.isEmpty else { return [] }
            let found = try files(
                in: folder, withFingerprints: Set(lost.map { $0.text("fingerprint") }), group: group
            )
            let relinks = lost.map { row in
                let old = layout[row.text("path")]
                return Relink(
                    old: old, new: old.successor(among: found[row.text("fingerprint")] ?? []))
            }
            let moves = relinks.compactMap { move in move.new.map { (move.old.path, $0.path) } }
            try transaction { try $0.moveLinks(Dictionary(moves) { $1 }) }
            return relinks
        }
    }

    private func files(
        in folder: URL, withFingerprints wanted: Set<String>, group: ThreadGroup
    ) throws -> [String: [URL]] {
        // A fingerprint starts with the file's length, so few files need to be read.
        let lengths = Set(wanted.compactMap { Int($0.prefix(while: \.isNumber)) })
        var found: [String: [URL]] = [:]
        for url in try folder.resolved.descendants(
            outside: layout.url, group: group)
        {
            try group.checkCancellation()
            guard let file = try? InputFile(url), lengths.contains(file.byteCount),
                let fingerprint = try? file.fingerprint()
            else { continue }
            found[fingerprint, default: []].append(url)
            // A link has the hash of all its bytes too, unless a library of version 1 made it.
            guard wanted.contains(where: { $0.hasPrefix(fingerprint + "+") }) else { continue }
            let whole = try? file.digest { _ in try group.checkCancellation() }
            found["\(fingerprint)+\(whole ?? "")", default: []].append(url)
        }
        return found
    }
}

extension URL {
    /// What takes this lost file's place among those that look like it: best one of the same name.
    /// An image sequence is known by its first image, and must have kept its names.
    fileprivate func successor(among files: [URL]) -> URL? {
        let namesakes = files.lazy.compactMap { file -> URL? in
            let namesake = URL(path: lastPathComponent, in: file.deletingLastPathComponent())
            return (try? namesake.members().first?.path) == file.path ? namesake : nil
        }
        return namesakes.first ?? (SequenceName(self) == nil ? files.first : nil)
    }
}

extension Catalog {
    /// Changes the paths of linked files, in all the records that name them.
    fileprivate func moveLinks(_ moves: [String: String]) throws {
        for (old, new) in moves {
            try run(
                """
                INSERT OR IGNORE INTO files (path, fingerprint, bytes, kind, duration, size, sound)
                SELECT \(new), fingerprint, bytes, kind, duration, size, sound FROM files
                WHERE path = \(old)
                """)
            try run(
                """
                DELETE FROM media WHERE file = \(old)
                    AND project IN (SELECT project FROM media WHERE file = \(new) AND NOT removed)
                """)
            try run("UPDATE media SET file = \(new) WHERE file = \(old)")
            try run("DELETE FROM files WHERE path = \(old)")
        }
        let steps = try run(
            """
            SELECT DISTINCT project, number FROM steps, json_each(steps.files)
            WHERE value IN (SELECT value FROM json_each(\(Array(moves.keys).json.text())))
            """)
        for step in steps {
            let (id, number) = (step.text("project"), step.integer("number"))
            let timeline = try folder.timeline(from: text(ofStep: number, in: id))
                .rewritingReferences { moves[$0.text] ?? $0.text }
            try put(Step(timeline, in: folder), number: number, in: id)
            try run(
                "UPDATE projects SET revision = revision + 1 WHERE id = \(id) AND step = \(number)")
        }
    }
}

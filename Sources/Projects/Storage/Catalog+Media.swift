import FoundationEssentials

// The records of media, and of the files behind them.
extension Catalog {
    /// Whether the current step of a media item's project names its file.
    static let isInTimeline: SQL = """
        EXISTS (SELECT 1 FROM projects, steps, json_each(steps.files)
            WHERE projects.id = media.project AND steps.project = media.project
                AND number = step AND value = media.file)
        """
    /// Undoing an edit brings back the removed media that it needs.
    private static let isListed: SQL = "(NOT removed OR \(isInTimeline))"

    func media(where condition: SQL) throws -> [ProjectMedia] {
        try run(
            """
            SELECT * FROM media LEFT JOIN files ON path = file
            WHERE \(condition) AND \(Self.isListed) ORDER BY media.rowid
            """
        ).map { ProjectMedia($0, in: folder) }
    }

    func mediaItem(_ id: ProjectMedia.ID) throws -> ProjectMedia {
        guard let item = try media(where: "id = \(id)").first else {
            throw HalationError(.unknownProject, "it, or its project, was removed as it loaded")
        }
        return item
    }

    func shareMedia(of original: Project.ID, with copy: Project.ID) throws {
        try run(
            """
            INSERT INTO media (id, project, name, origin, file)
            SELECT lower(hex(randomblob(6))), \(copy), name, origin, file FROM media
            WHERE project = \(original) AND job IS NULL AND code IS NULL AND \(Self.isListed)
            ORDER BY rowid
            """)
    }

    /// Adds a media item that is loading, in place of any earlier try that failed.
    func startMediaItem(
        named name: String, from origin: URL?, in project: Project.ID, job: Job
    ) throws -> ProjectMedia {
        let id = String.randomID()
        try run(
            """
            DELETE FROM media WHERE project = \(project) AND code IS NOT NULL AND name = \(name)
                AND origin IS \(origin?.path)
            """)
        try run(
            """
            INSERT INTO media (id, project, name, origin, job)
            VALUES (\(id), \(project), \(name), \(origin?.path), \(job.name))
            """)
        return try mediaItem(id)
    }

    /// Gives a media item its file, and so keeps that from being tidied away. The result is the
    /// file's path, which is not `path` if the library has a copy with that digest already.
    func claim(
        _ path: String, digest: String?, facts: FileFacts, for id: ProjectMedia.ID
    ) throws -> String {
        _ = try mediaItem(id)
        let known = try run("SELECT path FROM files WHERE digest = \(digest)").first
        let path = known?["path"] ?? path
        try run(
            """
            REPLACE INTO files (path, digest, fingerprint, bytes, kind, duration, size, sound)
            VALUES (\(path), \(digest), \(facts.fingerprint), \(facts.byteCount),
                \(facts.kind.name), \(facts.duration?.description), \(facts.size?.description),
                \(facts.hasSound ? 1 : 0))
            """)
        try run("UPDATE media SET file = \(path) WHERE id = \(id)")
        return path
    }

    /// Makes a media item ready. If its project has that file already, the earlier one stands for
    /// it.
    func finishMediaItem(_ id: ProjectMedia.ID) throws -> ProjectMedia {
        let earlier = try run(
            """
            SELECT id FROM media WHERE job IS NULL
                AND (project, file) = (SELECT project, file FROM media WHERE id = \(id))
            """
        ).first?["id"]
        if earlier != nil { try run("DELETE FROM media WHERE id = \(id)") }
        try run("UPDATE media SET job = NULL, removed = 0 WHERE id = \(earlier ?? id)")
        return try mediaItem(earlier ?? id)
    }

    func failMedia(where condition: SQL, with error: HalationError) throws {
        try run(
            """
            UPDATE media SET job = NULL, file = NULL, code = \(error.code.rawValue),
                reason = \(error.message)
            WHERE \(condition)
            """)
    }

    /// Clears up after the jobs whose folders are gone, or that `ended` names.
    func settleJobs(ended: [Job]) throws {
        let running = Set(folder.jobs.entries ?? []).subtracting(ended.map(\.name))
        let isOver: SQL = """
            job IS NOT NULL
            AND job NOT IN (SELECT value FROM json_each(\(Array(running).json.text())))
            """
        try run("DELETE FROM projects WHERE \(isOver)")
        try run("DELETE FROM media WHERE origin IS NULL AND \(isOver)")
        try failMedia(
            where: isOver,
            with: HalationError(.writeFailed, "its import was interrupted. Import it again."))
    }

    /// The files that no project's media and no undo step name. The `CASE` keeps SQLite from
    /// reading every step when each file has its media item, as is usual.
    func unusedFiles() throws -> [Row] {
        try run(
            """
            SELECT path, digest FROM files
            WHERE CASE WHEN NOT EXISTS (SELECT 1 FROM media WHERE file = files.path)
                THEN path NOT IN (SELECT value FROM steps, json_each(steps.files)) END
            """)
    }
}

import FoundationEssentials

extension ProjectLibrary {
    /// How long a deleted project can be restored, in seconds.
    package static let retention: TimeInterval = 30 * 86_400

    /// A project's media, in the order of their import.
    public func media(of id: Project.ID) async throws -> [ProjectMedia] {
        let list: @Sendable (Catalog) throws -> [ProjectMedia] = {
            try $0.media(where: "project = \($0.summary(id).id)")
        }
        let media = try await read(list)
        guard media.contains(where: { $0.state == .loading }) else { return media }
        // The process that was loading them may have been killed.
        try? await onDedicatedThread("library") { _ in try self.settleDeadJobs() }
        return try await read(list)
    }

    /// Takes a medium out of a project, unless the timeline uses it. A copy is kept for as long as
    /// an undo step or another project needs it.
    public func removeMedia(_ medium: ProjectMedia.ID, from id: Project.ID) async throws {
        try await write { catalog in
            try catalog.editable(id)
            let isNamed: SQL = "project = \(id) AND id = \(medium)"
            if let used = try catalog.media(where: "\(isNamed) AND \(Catalog.isInTimeline)").first {
                throw HalationError(
                    .invalidValue, "the timeline uses it. Remove it from there first.",
                    file: used.name)
            }
            try catalog.run("UPDATE media SET removed = 1 WHERE \(isNamed)")
        }
        try await tidy()
    }

    /// The files and folders that a project's timeline may read: the library's copies, and what
    /// the user linked to the project. What the timeline itself names does not count.
    public func readableFiles(of id: Project.ID) async throws -> [URL] {
        try await onDedicatedThread("library") { [self] _ in
            let links = try transaction(writes: false) {
                try $0.media(where: "project = \($0.summary(id).id) AND digest IS NULL")
            }
            return [layout.copies]
                + links.flatMap { link -> [URL] in
                    guard let url = link.url else { return [] }
                    guard link.kind == .effect else { return [url] }
                    return (try? Original(url, as: .effect, engine: engine).files) ?? [url]
                }
        }
    }

    /// Removes what killed processes left, the projects whose time is up, and then the files that
    /// nothing uses. Each stage is on the disk before the next, so no record outlives its file.
    func tidy() async throws {
        let unused = try await onDedicatedThread("library") { _ in
            try self.settleDeadJobs()
            return try self.transaction { catalog in
                try catalog.run("DELETE FROM projects WHERE deleted < \(Date.now - Self.retention)")
                try catalog.run(
                    """
                    DELETE FROM media WHERE removed AND NOT EXISTS (
                        SELECT 1 FROM steps, json_each(steps.files)
                        WHERE steps.project = media.project AND value = media.file)
                    """)
                return Set(try catalog.unusedFiles().map { $0.text("path") })
            }
        }
        guard !unused.isEmpty else { return }
        for path in unused { await engine.removePreviews(of: layout[path]) }
        try await onDedicatedThread("library") { _ in try self.removeFiles(ifStillUnused: unused) }
    }

    private func settleDeadJobs() throws {
        var dead: [Job] = []
        defer { for job in dead { job.end() } }
        try transaction { catalog in
            dead = (layout.jobs.entries ?? []).compactMap { try? Job(takingOver: $0, in: catalog) }
            try catalog.settleJobs(ended: dead)
        }
    }

    /// Removing a large copy takes a while, so under the lock it only becomes a dead job's folder.
    private func removeFiles(ifStillUnused paths: Set<String>) throws {
        defer { try? settleDeadJobs() }
        try transaction { catalog in
            try layout.jobs.makeFolder()
            for file in try catalog.unusedFiles() where paths.contains(file.text("path")) {
                let copy = file["digest"].map { URL(path: $0, in: layout.copies) }
                if let copy, copy.exists {
                    try copy.move(to: URL(path: .randomID(), in: layout.jobs))
                }
                try catalog.run("DELETE FROM files WHERE path = \(file.text("path"))")
            }
        }
    }
}

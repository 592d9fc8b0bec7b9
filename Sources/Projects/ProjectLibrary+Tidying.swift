import FoundationEssentials

extension ProjectLibrary {
    /// How long a deleted project can be restored, in seconds.
    package static let retention: TimeInterval = 30 * 86_400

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

    /// Fails the imports whose processes have died, and removes their folders.
    func settleDeadJobs() throws {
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

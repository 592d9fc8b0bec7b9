import FoundationEssentials

extension ProjectLibrary {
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

    /// Takes a media item out of a project, unless the timeline uses it. A copy is kept for as long
    /// as an undo step or another project needs it.
    public func removeMedia(_ mediaID: ProjectMedia.ID, from id: Project.ID) async throws {
        try await write { catalog in
            try catalog.editable(id)
            let isNamed: SQL = "project = \(id) AND id = \(mediaID)"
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
}

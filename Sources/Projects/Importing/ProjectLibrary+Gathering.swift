import FoundationEssentials

extension ProjectLibrary {
    /// Makes a project of a timeline, and imports every file that it names: sources, LUTs, effects
    /// and fonts. Nested timeline files become part of it. If the film has a fault, or a file
    /// fails, no project is made.
    @discardableResult
    public func create(
        _ title: String, importing timeline: Timeline, linking: Bool = false,
        progress: @escaping @Sendable (ImportProgress) -> Void = { _ in }
    ) async throws -> Project {
        // Its faults are reported with their places, and before anything is copied.
        if !timeline.clips.isEmpty { _ = try await engine.build(timeline) }
        return try await Importer.run(in: self) { [self] importer in
            let gathered = try GatheredTimeline(timeline, engine: engine)
            let id = try transaction {
                try $0.addProject(title, Step(Timeline(clips: []), in: layout), job: importer.job)
            }
            let media = try importer.load(gathered.files, into: id, linking: linking) { update in
                if var failure = update.media.error {
                    failure.file = gathered.files[update.index].url.displayPath
                    throw failure
                }
                progress(update)
            }
            return try transaction { catalog in
                try catalog.put(
                    Step(gathered.timeline(using: media), in: layout), number: 0, in: id)
                try catalog.run("UPDATE projects SET job = NULL WHERE id = \(id)")
                return try catalog.project(id)
            }
        }
    }
}

import FoundationEssentials

extension ProjectLibrary {
    /// Makes a project of a timeline, and imports every file that it names: sources, LUTs, effects
    /// and fonts. If the film has a fault, or a file fails, no project is made.
    @discardableResult
    public func create(
        _ title: String, importing timeline: Timeline, linking: Bool = false,
        progress: @escaping @Sendable (ImportProgress) -> Void = { _ in }
    ) async throws -> Project {
        // Its faults are told with their places, and before anything is copied.
        if !timeline.clips.isEmpty { _ = try await engine.build(timeline) }
        return try await Importer.run(in: self) { [self] importer in
            let (files, places) = gather(timeline)
            let id = try transaction {
                try $0.addProject(title, Step(Timeline(clips: []), in: layout), job: importer.job)
            }
            let media = try importer.load(files, into: id, linking: linking) { update in
                if var failure = update.media.error {
                    failure.file = files[update.index].url.displayPath
                    throw failure
                }
                progress(update)
            }
            let imported = timeline.rewritingFiles { name in
                places[name].flatMap { media[$0].url?.path } ?? name.text
            }
            return try transaction { catalog in
                try catalog.put(Step(imported, in: layout), number: 0, in: id)
                try catalog.run("UPDATE projects SET job = NULL WHERE id = \(id)")
                return try catalog.project(id)
            }
        }
    }

    /// The files that a timeline leads to, and for each of its names that leads to one, its index.
    private func gather(_ timeline: Timeline) -> ([Importer.File], [FileName: Int]) {
        var (files, indices, places) = ([Importer.File](), [URL: Int](), [FileName: Int]())
        let effects = engine.library(beside: timeline.baseFolder)
        for name in timeline.fileNames {
            // An effect may also lie in one of the engine's folders.
            let found =
                name.role == .effect
                ? try? effects.definition(named: name.text).url : name.file(in: timeline.baseFolder)
            guard let url = found?.settled, name.role == .source || url.exists else { continue }
            if indices[url] == nil {
                indices[url] = files.count
                files.append((url, name.role.kind))
            }
            places[name] = indices[url]
        }
        return (files, places)
    }
}

extension FileName.Role {
    /// What a file in this role must be. Nil leaves it to the file.
    fileprivate var kind: ProjectMedia.Kind? {
        switch self {
        case .effect, .inputLut: .effect
        case .font: .font
        case .source, .parameter: nil
        }
    }
}

import FoundationEssentials

extension ProjectLibrary {
    /// Makes a project of a timeline, and imports every file that it names: sources, LUTs, effects
    /// and fonts. If one that the film needs fails, no project is made.
    @discardableResult
    public func create(
        _ title: String, importing timeline: Timeline, linking: Bool = false,
        progress: @escaping @Sendable (ImportProgress) -> Void = { _ in }
    ) async throws -> Project {
        let (files, places) = try await gather(timeline)
        return try await Importer.run(in: self) { [self] importer in
            let id = try transaction {
                try $0.addProject(title, Step(Timeline(clips: []), in: layout), job: importer.job)
            }
            let media = try importer.load(files, into: id, linking: linking) { update in
                if var failure = update.media.failure {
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
    private func gather(_ timeline: Timeline) async throws -> ([Importer.File], [FileName: Int]) {
        var (files, indices, places) = ([Importer.File](), [URL: Int](), [FileName: Int]())
        for name in timeline.fileNames {
            var found = name.file(in: timeline.baseFolder)
            if name.role == .effect, name.isNeeded {
                // It may lie in one of the engine's folders, and must be a sound one.
                found = try await engine.effect(named: name.text, in: timeline.baseFolder).url
            }
            guard let url = found?.settled, name.isNeeded || url.exists else { continue }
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

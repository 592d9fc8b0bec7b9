import FoundationEssentials

/// A folder of projects, with their undo histories and the files that were imported into them.
///
/// Each change is one transaction, and is on the disk when its method returns. Several tasks and
/// processes may use one library at once.
public final class ProjectLibrary: Sendable {
    /// The library's folder, from which the paths in its timelines count.
    public var folder: URL { layout.url }

    let layout: LibraryFolder
    let engine: CompositionEngine
    private let database: Guarded<Database>

    /// Opens the library in a folder, by default `$XDG_DATA_HOME/halation/projects`, or starts one
    /// there. `engine` checks imported timelines, and its previews of a file are removed with
    /// the file.
    public init(folder: URL? = nil, engine: CompositionEngine = CompositionEngine()) async throws {
        guard let folder = folder ?? UserFolders.data?.appending(path: "projects") else {
            throw HalationError(
                .unusableLibrary, "there is no home folder for projects. Set XDG_DATA_HOME.")
        }
        self.engine = engine
        (layout, database) = try await onDedicatedThread("library") { _ in
            let layout = try LibraryFolder(folder)
            let database = try Database(layout.database)
            do {
                try Schema.current.prepare(database) { version in
                    if version == 1 {
                        try Catalog(database: database, folder: layout).migrateFromVersion1()
                    }
                }
            } catch let error as HalationError where [.writeFailed, .diskFull].contains(error.code)
            {
                // On a read-only disk, version 1 can be read as it is.
                guard try Schema.current.version(of: database) == 1, !layout.isWritable else {
                    throw error
                }
            }
            return (layout, Guarded(database))
        }
        // A library on a full or read-only disk can still be read.
        try? await tidy()
    }

    /// The projects, with the latest changed first.
    public func projects(includingDeleted: Bool = false) async throws -> [ProjectSummary] {
        try await read { try $0.summaries(where: "job IS NULL") }
            .filter { includingDeleted || $0.deleted == nil }
    }

    /// The project with this id, even if it is deleted.
    public func project(_ id: Project.ID) async throws -> Project {
        try await read { try $0.project(id) }
    }

    /// The one project that is not deleted and has this id, or this title in any letter case.
    public func project(named name: String) async throws -> Project {
        let all = try await projects(includingDeleted: true)
        let kept = all.filter { $0.deleted == nil }
        if kept.matching(name).isEmpty, let deleted = all.matching(name).first {
            throw deleted.deletionError
        }
        return try await project(kept.one(named: name).id)
    }

    /// Makes a project. The timeline's files stay where they are: `create(_:importing:)` brings
    /// them into the library.
    @discardableResult
    public func create(
        _ title: String, timeline: Timeline = Timeline(clips: [])
    ) async throws -> Project {
        try await write { try $0.project($0.addProject(title, Step(timeline, in: $0.folder))) }
    }

    /// Makes a project with another's timeline and media, and no history. No file is copied.
    @discardableResult
    public func duplicate(_ id: Project.ID, as title: String? = nil) async throws -> Project {
        try await write { catalog in
            let original = try catalog.project(id)
            let copy = try catalog.addProject(
                title ?? "\(String(original.title.unicodeScalars.prefix(195))) copy",
                Step(original.timeline, in: catalog.folder))
            try catalog.shareMedia(of: id, with: copy)
            return try catalog.project(copy)
        }
    }

    /// Gives a project another title. That is no undo step, and leaves its revision as it is.
    @discardableResult
    public func rename(_ id: Project.ID, to title: String) async throws -> Project {
        try await write { catalog in
            try catalog.editable(id)
            try catalog.run(
                """
                UPDATE projects SET title = \(title.checkedAsTitle()), modified = \(Date.now)
                WHERE id = \(id)
                """)
            return try catalog.project(id)
        }
    }

    /// Deletes a project, which can then be restored for 30 days. After those, or `now`, it goes
    /// for good, with the copies and cached pictures that nothing else uses. Originals stay.
    public func delete(_ id: Project.ID, now: Bool = false) async throws {
        try await write { catalog in
            _ = try catalog.summary(id)
            try catalog.run(
                now
                    ? "DELETE FROM projects WHERE id = \(id)"
                    : "UPDATE projects SET deleted = ifnull(deleted, \(Date.now)) WHERE id = \(id)")
        }
        if now { try await tidy() }
    }

    /// Brings a deleted project back, with its history.
    @discardableResult
    public func restore(_ id: Project.ID) async throws -> Project {
        try await write { catalog in
            try catalog.run("UPDATE projects SET deleted = NULL WHERE id = \(id)")
            return try catalog.project(id)
        }
    }

    /// Replaces a project's timeline, as one undo step. `revision` is that of the project which
    /// was edited: if it has changed since, nothing is saved, and the error is `staleEdit`.
    @discardableResult
    public func save(
        _ timeline: Timeline, to id: Project.ID, basedOn revision: Int
    ) async throws -> Project {
        try await write { catalog in
            let project = try catalog.editable(id, basedOn: revision)
            let step = try Step(timeline, in: catalog.folder)
            try catalog.push(step, onto: project)
            return try catalog.project(id, timeline: step.timeline)
        }
    }

    /// Takes back the last edit, if there is one. A `revision` is checked as in `save`.
    @discardableResult
    public func undo(_ id: Project.ID, basedOn revision: Int? = nil) async throws -> Project {
        try await move(id, by: -1, basedOn: revision)
    }

    /// Makes the last undone edit again, if there is one. A `revision` is checked as in `save`.
    @discardableResult
    public func redo(_ id: Project.ID, basedOn revision: Int? = nil) async throws -> Project {
        try await move(id, by: 1, basedOn: revision)
    }

    private func move(
        _ id: Project.ID, by steps: Int, basedOn revision: Int?
    ) async throws -> Project {
        try await write { catalog in
            try catalog.move(catalog.editable(id, basedOn: revision), by: steps)
            return try catalog.project(id)
        }
    }
}

extension ProjectLibrary {
    /// Runs one transaction on the calling thread, which must be a dedicated one.
    func transaction<Value>(writes: Bool = true, _ body: (Catalog) throws -> Value) throws -> Value
    {
        try database.withLock { database in
            try database.transaction(writes: writes) {
                // A newer release may have changed the library since it was opened.
                try Schema.current.version(of: database)
                return try body(Catalog(database: database, folder: layout))
            }
        }
    }

    func read<Value: Sendable>(
        _ body: @escaping @Sendable (Catalog) throws -> Value
    ) async throws -> Value {
        try await onDedicatedThread("library") { _ in try self.transaction(writes: false, body) }
    }

    func write<Value: Sendable>(
        _ body: @escaping @Sendable (Catalog) throws -> Value
    ) async throws -> Value {
        try await onDedicatedThread("library") { _ in try self.transaction(body) }
    }
}

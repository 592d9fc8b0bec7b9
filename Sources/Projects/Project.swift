import FoundationEssentials

/// A project as it was when it was read from its library.
public struct Project: Identifiable, Hashable, Sendable {
    /// Its id, title, dates and revision.
    public let summary: ProjectSummary
    /// The film. Its paths count from the library's folder, and it may have no clips yet.
    public let timeline: Timeline
    /// Whether there is an edit to undo.
    public let canUndo: Bool
    /// Whether there is an edit to redo.
    public let canRedo: Bool

    /// A short identifier, which never changes.
    public var id: String { summary.id }
    /// Its display name. Several projects may have the same one.
    public var title: String { summary.title }
    /// When it was made.
    public var created: Date { summary.created }
    /// When its timeline or its title last changed.
    public var modified: Date { summary.modified }
    /// When it was deleted, if it has been.
    public var deleted: Date? { summary.deleted }
    /// A number that rises whenever the timeline changes, by undo too.
    public var revision: Int { summary.revision }
}

/// A project without its timeline, which is quick to list.
public struct ProjectSummary: Identifiable, Hashable, Sendable {
    /// A short identifier, which never changes.
    public let id: Project.ID
    /// Its display name. Several projects may have the same one.
    public let title: String
    /// When it was made.
    public let created: Date
    /// When its timeline or its title last changed.
    public let modified: Date
    /// When it was deleted, if it has been. It can be restored for 30 days from then.
    public let deleted: Date?
    /// A number that rises whenever the timeline changes, by undo too.
    public let revision: Int
    /// How many main clips its timeline has.
    public let clipCount: Int
    let step: Int

    init(_ row: Row) {
        (id, title) = (row.text("id"), row.text("title"))
        (created, modified) = (row.date("created"), row.date("modified"))
        deleted = row["deleted"] == nil ? nil : row.date("deleted")
        (revision, clipCount) = (row.integer("revision"), row.integer("clips"))
        step = row.integer("step")
    }

    var deletionError: HalationError {
        HalationError(
            .unknownProject,
            "\(title.quoted) is deleted. `halation project restore \(id)` brings it back.")
    }
}

extension [ProjectSummary] {
    /// The projects with this id, else those with this title, else those with it in any case.
    package func matching(_ name: String) -> [ProjectSummary] {
        let name = name.trimmed
        let matches = [
            filter { $0.id == name }, filter { $0.title == name },
            filter { $0.title.lowercased() == name.lowercased() },
        ]
        return matches.first { !$0.isEmpty } ?? []
    }

    /// The one project that a name means. Errors call these projects by `noun`.
    package func one(named name: String, noun: String = "project") throws -> ProjectSummary {
        let found = matching(name)
        guard let first = found.first else {
            throw HalationError(
                .unknownProject,
                "no \(noun) is named \(name.quoted).\(name.suggestion(among: map(\.title)))")
        }
        guard found.count == 1 else {
            let ids = found.map { $0.id + ($0.deleted == nil ? "" : " (deleted)") }
            throw HalationError(
                .unknownProject,
                "\(found.count) projects are named \(name.quoted). Use an id: "
                    + "\(ids.listed(with: "or")).")
        }
        return first
    }
}

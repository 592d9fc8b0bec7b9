import FoundationEssentials

/// The library's records, within one transaction. This file has those of projects and their steps.
struct Catalog {
    let database: Database
    let folder: LibraryFolder

    /// A project's history keeps this many undo steps, as far as they fit in this many bytes.
    static let historyLimit = (steps: 200, bytes: 64 << 20)

    @discardableResult
    func run(_ sql: SQL) throws -> [Row] { try database.run(sql) }

    func summaries(where condition: SQL) throws -> [ProjectSummary] {
        try run(
            """
            SELECT projects.*, clips FROM projects JOIN steps ON project = id AND number = step
            WHERE \(condition) ORDER BY modified DESC, projects.rowid DESC
            """
        ).map(ProjectSummary.init)
    }

    func summary(_ id: Project.ID) throws -> ProjectSummary {
        guard let summary = try summaries(where: "id = \(id)").first else {
            throw HalationError(.unknownProject, "no project has the id \(id.quoted)")
        }
        return summary
    }

    /// Refuses a project that is deleted, or that has moved on from `revision`.
    @discardableResult
    func editable(_ id: Project.ID, basedOn revision: Int? = nil) throws -> ProjectSummary {
        let summary = try summary(id)
        guard summary.deleted == nil else { throw summary.deletionError }
        guard revision == nil || revision == summary.revision else {
            throw HalationError(
                .staleEdit,
                "\(summary.title.quoted) has been changed elsewhere, so this edit was not saved. "
                    + "Load the project again.")
        }
        return summary
    }

    /// A project as it is now. A caller that has its timeline already saves reading that again.
    func project(_ id: Project.ID, timeline: Timeline? = nil) throws -> Project {
        let summary = try summary(id)
        let numbers = try run("SELECT number FROM steps WHERE project = \(id)").map {
            $0.integer("number")
        }
        return Project(
            summary: summary,
            timeline: try timeline ?? folder.timeline(from: text(ofStep: summary.step, in: id)),
            canUndo: numbers.contains(summary.step - 1), canRedo: numbers.contains(summary.step + 1)
        )
    }

    func text(ofStep number: Int, in id: Project.ID) throws -> String {
        try run("SELECT timeline FROM steps WHERE project = \(id) AND number = \(number)").first?
            .text("timeline") ?? ""
    }

    /// Adds a project. With a job, it stays hidden until that says otherwise.
    func addProject(_ title: String, _ step: Step, job: Job? = nil) throws -> Project.ID {
        let (id, now) = (String.randomID(), Date.now)
        try run(
            """
            INSERT INTO projects (id, title, created, modified, revision, step, job)
            VALUES (\(id), \(title.checkedAsTitle()), \(now), \(now), 1, 0, \(job?.name))
            """)
        try put(step, number: 0, in: id)
        return id
    }

    func put(_ step: Step, number: Int, in id: Project.ID) throws {
        try run(
            """
            REPLACE INTO steps (project, number, clips, bytes, files, timeline)
            VALUES (\(id), \(number), \(step.timeline.clips.count), \(step.text.utf8.count),
                \(step.files.json.text(isPretty: false)), \(step.text))
            """)
    }

    /// Makes `step` the current one, in place of all that could be redone. No change is no step.
    func push(_ step: Step, onto project: ProjectSummary) throws {
        let (id, limit) = (project.id, Self.historyLimit)
        guard try !text(ofStep: project.step, in: id).utf8.elementsEqual(step.text.utf8) else {
            return
        }
        try run("DELETE FROM steps WHERE project = \(id) AND number > \(project.step)")
        try put(step, number: project.step + 1, in: id)
        try run(
            """
            DELETE FROM steps WHERE project = \(id) AND number < \(project.step) AND number IN (
                SELECT number FROM (
                    SELECT number, sum(bytes) OVER (ORDER BY number DESC) AS total
                    FROM steps WHERE project = \(id))
                WHERE total > \(limit.bytes) OR number <= \(project.step - limit.steps))
            """)
        try move(project, by: 1)
    }

    /// Goes back or forth in a project's history, if there is a step to go to.
    func move(_ project: ProjectSummary, by distance: Int) throws {
        try run(
            """
            UPDATE projects SET step = step + \(distance), revision = revision + 1,
                modified = \(Date.now)
            WHERE id = \(project.id) AND EXISTS (
                SELECT 1 FROM steps WHERE project = id AND number = step + \(distance))
            """)
    }
}

extension String {
    /// Twelve hexadecimal digits: few enough to type, and too many to come up twice.
    static func randomID() -> String { String(Int.random(in: 1 << 44..<1 << 48), radix: 16) }

    /// The text as a project's title, or an error that says why it cannot be one.
    func checkedAsTitle() throws -> String {
        let title = trimmed
        guard (1...200).contains(title.unicodeScalars.count),
            !title.unicodeScalars.contains(where: { $0.properties.generalCategory == .control })
        else {
            throw HalationError(
                .invalidValue, "a title must be one line of 1 to 200 characters, not \(quoted)")
        }
        return title
    }
}

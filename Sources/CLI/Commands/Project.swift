import FoundationEssentials
import HalationJSON
import HalationProjects

extension Command {
    static let project = [
        Command(
            project: "list", usage: "", operands: 0...0,
            summary: "List the projects, with the latest changed first.",
            options: OptionGroup("Options", .deleted, .json), examples: ["", "--deleted"]
        ) { try await $0.list() },
        Command(
            project: "new", usage: "NAME", operands: 0...1,
            summary: "Start a project, empty or from a timeline.",
            options: OptionGroup("Options", .fromTimeline, .link, .effectsDir, .json),
            examples: ["Trip", "Coast --from film.json"]
        ) { try await $0.new() },
        Command(
            project: "import", usage: "NAME FILE...", operands: 2...Int.max,
            summary: "Copy files or folders into a project, and add them to its timeline.",
            options: OptionGroup("Options", .link, .mediaOnly, .json),
            examples: ["Trip *.mov song.mp3", "Trip /media/card --link"]
        ) { try await $0.importFiles() },
        Command(
            project: "show", usage: "NAME", operands: 1...1,
            summary: "Show a project and its media, or print its timeline.",
            options: OptionGroup("Options", .timeline, .json),
            examples: ["Trip", "Trip --timeline > film.json"]
        ) { try await $0.show() },
        Command(
            project: "rename", usage: "NAME TITLE", operands: 2...2,
            summary: "Give a project another title.", options: OptionGroup("Options", .json),
            examples: ["Trip 'Lisbon, May'"]
        ) { try await $0.rename() },
        Command(
            project: "undo", usage: "NAME", operands: 1...1,
            summary: "Take back the last edit or import.", options: OptionGroup("Options", .json),
            examples: ["Trip"]
        ) { try await $0.undo() },
        Command(
            project: "redo", usage: "NAME", operands: 1...1,
            summary: "Make an undone edit again.", options: OptionGroup("Options", .json),
            examples: ["Trip"]
        ) { try await $0.redo() },
        Command(
            project: "delete", usage: "NAME", operands: 1...1,
            summary: "Delete a project. It can be restored for 30 days.",
            options: OptionGroup("Options", .now, .json), examples: ["Trip", "Trip --now"]
        ) { try await $0.delete() },
        Command(
            project: "restore", usage: "NAME", operands: 1...1,
            summary: "Bring a deleted project back.", options: OptionGroup("Options", .json),
            examples: ["Trip"]
        ) { try await $0.restore() },
        Command(
            project: "relink", usage: "FOLDER", operands: 1...1,
            summary: "Find linked files that have moved.", options: OptionGroup("Options", .json),
            examples: ["/media/archive"]
        ) { try await $0.relink() },
    ]

    private init(
        project verb: String, usage: String, operands: ClosedRange<Int>, summary: String,
        options: OptionGroup, examples: [String],
        run: @escaping @Sendable (ProjectCommand) async throws -> Void
    ) {
        self.init(
            name: "project \(verb)", usage: usage, summary: summary, groups: [options],
            examples: examples
        ) { arguments, console in
            guard operands.contains(arguments.operands.count) else {
                throw HalationError(
                    .usage, "write it as: halation project \(verb) \(usage)".trimmed)
            }
            let library = try await ProjectLibrary(engine: arguments.engine())
            try await run(ProjectCommand(library: library, arguments: arguments, console: console))
        }
    }
}

extension Option {
    fileprivate static let deleted = Option("deleted", "List those that can be restored instead.")
    fileprivate static let fromTimeline = Option(
        "from", value: "FILE", "Start from this .json or .otio timeline, and import its files.")
    fileprivate static let link = Option("link", "Use the files where they are, and copy nothing.")
    fileprivate static let mediaOnly = Option("media-only", "Leave the timeline as it is.")
    fileprivate static let timeline = Option("timeline", "Print its timeline, with absolute paths.")
    fileprivate static let now = Option(
        "now", "Remove it for good, with the copies that no other project uses.")
}

private struct ProjectCommand {
    let library: ProjectLibrary
    let arguments: Arguments
    let console: Console

    private var name: String { arguments.operands[0] }

    func list() async throws {
        let wantsDeleted = arguments.has(.deleted)
        let projects = try await library.projects(includingDeleted: true).filter {
            ($0.deleted != nil) == wantsDeleted
        }
        guard !arguments.has(.json) else { return console.print(projects.json.text()) }
        guard !projects.isEmpty else {
            return console.note(
                wantsDeleted
                    ? "No project is deleted."
                    : "There are no projects. `halation project new NAME` starts one.")
        }
        let head = ["id", wantsDeleted ? "deleted" : "modified", "clips", "title"]
        let rows = projects.map {
            [$0.id, ($0.deleted ?? $0.modified).localClock, "\($0.clipCount)", $0.title]
        }
        console.print(Table([head] + rows).text)
    }

    func new() async throws {
        let file = arguments.url(.fromTimeline)
        let timeline = try file.map(Timeline.init(contentsOf:))
        guard
            let title = arguments.operands.first ?? timeline?.title
                ?? file?.deletingPathExtension().lastPathComponent
        else { throw HalationError(.usage, "name the project, as in: halation project new Trip") }
        try await refuseIfTaken(title)
        timeline?.warnings.forEach(console.warn)
        let display = ImportDisplay(console)
        defer { display.clear() }
        let project = try await library.create(
            title, importing: timeline ?? Timeline(clips: []), linking: arguments.has(.link),
            progress: display.show)
        display.clear()
        report("Made", project.summary)
    }

    func importFiles() async throws {
        let display = ImportDisplay(console)
        defer { display.clear() }
        let media = try await library.importMedia(
            arguments.operands.dropFirst().map(URL.init(typed:)),
            into: library.project(named: name).id, linking: arguments.has(.link),
            appending: !arguments.has(.mediaOnly), progress: display.show)
        display.clear()
        if arguments.has(.json) {
            console.print(media.json.text())
        } else if !console.isQuiet {
            console.print(Table(media.map(\.row)).text)
        }
        let failures = media.compactMap(\.error)
        guard let worst = failures.first(where: { !$0.code.blamesInput }) ?? failures.first else {
            return
        }
        throw HalationError(worst.code, failures.map(\.description).joined(separator: "\n"))
    }

    func show() async throws {
        let project = try await library.project(named: name)
        guard !arguments.has(.timeline) else { return console.print(project.timeline.json()) }
        let media = try await library.media(of: project.id)
        let facts = project.json + JSON(["media": media])
        console.print(arguments.has(.json) ? facts.text() : project.text(with: media))
    }

    func rename() async throws {
        let (id, title) = (try await library.project(named: name).id, arguments.operands[1])
        try await refuseIfTaken(title, byOtherThan: id)
        report("Renamed to", try await library.rename(id, to: title).summary)
    }

    func undo() async throws {
        let project = try await library.project(named: name)
        guard project.canUndo else { throw HalationError(.usage, "there is nothing to undo") }
        report("Undid an edit of", try await library.undo(project.id).summary)
    }

    func redo() async throws {
        let project = try await library.project(named: name)
        guard project.canRedo else { throw HalationError(.usage, "there is nothing to redo") }
        report("Redid an edit of", try await library.redo(project.id).summary)
    }

    func delete() async throws {
        guard arguments.has(.now) else {
            let id = try await library.project(named: name).id
            try await library.delete(id)
            return report(
                "Deleted", try await library.project(id).summary,
                hint: " For 30 days, `halation project restore \(id)` brings it back.")
        }
        let project = try await library.projects(includingDeleted: true).one(named: name)
        try await library.delete(project.id, now: true)
        report("Removed", project)
    }

    func restore() async throws {
        let deleted = try await library.projects(includingDeleted: true).filter {
            $0.deleted != nil
        }
        let id = try deleted.one(named: name, noun: "deleted project").id
        report("Restored", try await library.restore(id).summary)
    }

    func relink() async throws {
        let relinks = try await library.relink(in: URL(typed: name))
        if arguments.has(.json) {
            let facts = relinks.map {
                JSON(["old": $0.old.path, "new": $0.new?.path.json ?? .null])
            }
            console.print(facts.json.text())
        } else if relinks.isEmpty {
            console.note("No linked file is missing.")
        } else {
            for relink in relinks {
                let line = relink.new.map { "\(relink.old.displayPath) is now \($0.displayPath)" }
                console.print((line ?? "\(relink.old.displayPath) is still missing").printable)
            }
        }
    }

    /// A script that names a project by its title needs that to mean one project.
    private func refuseIfTaken(_ title: String, byOtherThan id: Project.ID? = nil) async throws {
        guard let other = try await library.projects().filter({ $0.id != id }).matching(title).first
        else { return }
        throw HalationError(
            .invalidValue, "there is already a project \(other.title.quoted). Choose another title."
        )
    }

    private func report(_ verb: String, _ project: ProjectSummary, hint: String = "") {
        guard !arguments.has(.json) else { return console.print(project.json.text()) }
        console.note("\(verb) \(project.title.quoted) (\(project.id)).\(hint)")
    }
}

import FoundationEssentials
import Halation
import HalationJSON

/// The films that `--data` or `--each` ask for.
struct Batch {
    struct Row {
        /// What messages call it, in the table if there is one.
        let name: String
        let data: DataTable.Row
        /// The input that it is made from, with `--each`.
        var input: String?

        var values: RowValues { RowValues(values: data.values) }

        /// An output's arguments, with this row's own input and file name.
        func arguments(for output: Arguments) throws -> Arguments {
            var own = output
            own[.output] = try values.filling(path: output[.output] ?? "")
            own.operands = input.map { [$0] } ?? output.operands
            return own
        }
    }

    /// The timeline with its placeholders, and what is known of its file.
    private struct Template {
        let json: JSON
        let model: Timeline

        func timeline(with values: RowValues) throws -> Timeline {
            let filled = try values.filling(json)
            var timeline = try locating(file: model.fileName) {
                try Timeline(filled, folder: model.baseFolder)
            }
            (timeline.file, timeline.fileName) = (model.file, model.fileName)
            timeline.warnings = model.warnings
            return timeline
        }
    }

    private(set) var rows: [Row]
    /// About the files that were skipped in the folders.
    private(set) var warnings: [HalationError] = []
    private let outputs: [Arguments]
    private let engine: CompositionEngine
    let table: URL?
    /// With `--data`, one for each output, since each has its own `--trim`.
    private var templates: [Template] = []

    init(_ arguments: Arguments, outputs: [Arguments], engine: CompositionEngine) async throws {
        (self.outputs, self.engine) = (outputs, engine)
        table = arguments.url(.data)
        if let table {
            guard !arguments.has(.each) else {
                throw HalationError(.usage, "give --data or --each, not both")
            }
            rows = try DataTable(table, encoding: arguments[.dataEncoding]).rows.map {
                Row(name: "row \($0.number)", data: $0)
            }
            for output in outputs {
                templates.append(try await Self.template(of: output, on: engine))
            }
        } else {
            (rows, warnings) = try await Self.rows(ofEach: arguments, into: outputs, on: engine)
        }
        try checkColumns()
        let made = await earlierFilms()
        rows.removeAll { $0.input.map(made.contains) ?? false }
    }

    /// The paths of the films that an earlier run has written among the inputs.
    private func earlierFilms() async -> Set<String> {
        let inputs = Set(rows.compactMap(\.input))
        var made: Set<String> = []
        for row in rows where row.input != nil {
            let paths = outputs.compactMap { try? row.arguments(for: $0).outputFile().path }
            guard paths.contains(where: inputs.contains),
                (try? await engine.receipt(for: renditions(of: row)))?.report != nil
            else { continue }
            made.formUnion(paths)
        }
        return made
    }

    private static func rows(
        ofEach arguments: Arguments, into outputs: [Arguments], on engine: CompositionEngine
    ) async throws -> ([Row], [HalationError]) {
        guard !arguments.operands.isEmpty else {
            throw HalationError(.usage, "name the files or the folder")
        }
        // The films of an earlier run are no footage.
        let fixed = outputs[0][.output]?.split(separator: "/", omittingEmptySubsequences: false)
            .dropLast()
            .prefix { !$0.contains("{{") }
        let target = URL(typed: fixed?.joined(separator: "/") ?? "").resolved
        var (files, warnings) = ([URL](), [HalationError]())
        for url in arguments.operands.map(URL.init(typed:)) {
            let found = try await engine.timeline(
                joining: [url], outside: target.path == url.resolved.path ? nil : target)
            files += found.clips.compactMap(\.source)
            warnings += found.warnings
        }
        let rows = files.enumerated().map { index, file in
            let values = [
                "name": file.deletingPathExtension().lastPathComponent,
                "folder": file.deletingLastPathComponent().lastPathComponent,
            ]
            return Row(
                name: file.displayPath, data: DataTable.Row(number: index + 1, values: values),
                input: file.path)
        }
        return (rows, warnings)
    }

    /// A timeline's file is read only as JSON, since a placeholder may stand for a time or a
    /// colour.
    private static func template(
        of arguments: Arguments, on engine: CompositionEngine
    ) async throws -> Template {
        guard let name = arguments.timelineOperand, arguments.operands.count == 1,
            !arguments.has(.trim),
            !arguments.has(.project), case let url = URL(typed: name), !url.isOTIO
        else {
            var timeline = try await arguments.timeline(on: engine)
            if timeline.file?.isOTIO == true {
                // JSON cannot say that a clip's `in` counts from its source's timecode.
                timeline = try timeline.conformed { try? SourceInfo(probing: $0) }
            }
            let json = try JSON(parsing: timeline.json(relativeTo: timeline.baseFolder))
            return Template(json: json, model: timeline)
        }
        var model = Timeline(clips: [])
        (model.file, model.fileName) =
            name == "-" ? (nil, "standard input") : (url, url.displayPath)
        model.folder = name == "-" ? arguments.url(.baseDir) : url.deletingLastPathComponent()
        let json = try locating(file: model.fileName) {
            try JSON(
                parsing: name == "-"
                    ? Arguments.standardInput.get()
                    : InputFile.text(at: url, limit: Limits.timelineBytes))
        }
        return Template(json: json, model: model)
    }

    /// Refuses once what would be wrong with every row.
    private func checkColumns() throws {
        let columns = Set(rows.lazy.flatMap(\.data.values.keys))
        for output in outputs {
            _ = try output.outputFile()
            let path = output[.output] ?? ""
            guard rows.count == 1 || !RowValues.columns(in: path).isEmpty else {
                let example = table == nil ? "name" : columns.min() ?? "name"
                throw HalationError(
                    .usage, "each film needs a name of its own, as in -o 'out/{{\(example)}}.mp4'")
            }
        }
        let named =
            outputs.flatMap { RowValues.columns(in: $0[.output] ?? "") }
            + templates.flatMap { RowValues.columns(in: $0.json) }
        guard let unknown = named.first(where: { RowValues.column($0, among: columns) == nil })
        else { return }
        let suggestion = unknown.suggestion(among: columns.subtracting([""]).sorted())
        throw HalationError(
            .invalidValue, "it has no column \(unknown.quoted).\(suggestion)",
            file: table?.displayPath ?? Option.each.flag)
    }

    /// A row's outputs.
    func renditions(of row: Row) async throws -> [Rendition] {
        if let fault = row.data.fault { throw HalationError(.invalidValue, fault) }
        var renditions: [Rendition] = []
        for (index, output) in outputs.enumerated() {
            let timeline = templates.isEmpty ? nil : try templates[index].timeline(with: row.values)
            var rendition = try await row.arguments(for: output).rendition(of: timeline, on: engine)
            // A shard has rows of its own, and makes each whole.
            rendition.settings.shard = nil
            (rendition.settings.makesFolders, rendition.settings.tidiesUp) = (true, false)
            renditions.append(rendition)
        }
        return renditions
    }

    /// An error that says which row it is about.
    func placing(_ error: HalationError, in row: Row) -> HalationError {
        guard table != nil || error.file != row.name else { return error }
        return HalationError(
            error.code, error.description, file: table?.displayPath ?? row.name,
            place: table == nil ? nil : row.name)
    }
}

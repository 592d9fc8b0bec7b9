import FoundationEssentials
import Halation

extension Command {
    static let convert = Command(
        name: "convert", usage: "IN OUT",
        summary: "Convert a timeline between Halation's .json and OpenTimelineIO's .otio.",
        groups: [OptionGroup("Options", .force, .strict, .effectsDir)],
        examples: ["edit.otio film.json", "film.json edit.otio"]
    ) { arguments, console in
        let files = arguments.operands.map(URL.init(typed:))
        guard files.count == 2 else {
            throw HalationError(.usage, "name the timeline to read, and the one to write")
        }
        try ForeignTimeline.refuse(files[0])
        if let other = files.first(where: { !$0.isTimeline }) {
            throw HalationError(
                .usage, "a timeline's name must end in .json or .otio", file: other.displayPath)
        }
        let timeline = try Timeline(contentsOf: files[0])
        let folder = files[1].deletingLastPathComponent()
        var inputs = [files[0]] + timeline.references.compactMap(\.reference.file)
        let (text, warnings): (String, [HalationError])
        if files[1].isOTIO {
            // A track needs every clip's length, which only the media can tell.
            let composition = try await arguments.engine().build(timeline)
            let otio = composition.otio(relativeTo: folder)
            (text, warnings) = (otio.text, composition.warnings + otio.warnings)
            inputs += composition.inputs
        } else {
            let conformed = try timeline.conformed { try? SourceInfo(probing: $0) }
            (text, warnings) = (conformed.json(relativeTo: folder), conformed.warnings)
        }
        let file = try TextOutput(files[1], replaces: arguments.has(.force), inputs: inputs)
        try console.warn(warnings, isStrict: arguments.has(.strict))
        try file.write(text + "\n")
    }
}

import Halation

/// The man page, in roff, from the same definitions as `--help`.
enum ManualPage {
    static var text: String {
        let shared = Command.all.flatMap(\.groups).filter(isShared) + [.general]
        var seen: Set<String> = []
        let parts: [[String]] = [
            [
                ".TH HALATION 1 \"\" \"Halation \(Version.number)\"", ".SH NAME",
                "halation \\- render video through GLSL effects", ".SH SYNOPSIS", ".B halation",
                ".I COMMAND", ".RI [ OPTIONS ]", ".SH COMMANDS",
            ],
            Command.all.flatMap(section), [".SH SHARED OPTIONS"],
            shared.filter { seen.insert($0.title).inserted }.flatMap {
                [".SS \(escaped($0.title))"] + $0.options.flatMap(entry)
            },
            list("EXIT STATUS", exitStatuses), list("FILES", folders),
            [
                ".SH SEE ALSO", "The whole manual is in", ".IR share/doc/halation ,",
                "beside this program's", ".IR bin .",
            ],
        ]
        return parts.joined().joined(separator: "\n")
    }

    private static let exitStatuses: KeyValuePairs = [
        "0": "Done.", "1": "It failed while working.", "2": "The arguments or the input are wrong.",
        "130, 143": "It was ended by SIGINT or SIGTERM.",
    ]

    private static let folders: KeyValuePairs = [
        "$XDG_CACHE_HOME/halation":
            "Segments, proxies and compiled shaders, which can be made again.",
        "$XDG_DATA_HOME/halation": "The project library.",
        "$XDG_CONFIG_HOME/halation/effects": "Your own effects.",
    ]

    /// A group that several commands have is described once.
    private static func isShared(_ group: OptionGroup) -> Bool {
        [OptionGroup.film, .machine].contains { $0.title == group.title }
    }

    private static func section(_ command: Command) -> [String] {
        let shared = command.groups.filter(isShared).map(\.title.quoted).listed(with: "and")
        let examples = command.examples.map { escaped("halation \(command.name) \($0)".trimmed) }
        return [
            ".SS \(escaped("halation \(command.name) \(command.usage)".trimmed))",
            escaped(command.summary),
        ]
            + (shared.isEmpty ? [] : ["It also takes the shared options under \(shared)."])
            + command.groups.filter { !isShared($0) }.flatMap(\.options).flatMap(entry)
            + (examples.isEmpty ? [] : [".PP", ".EX"] + examples + [".EE"])
    }

    private static func entry(_ option: Option) -> [String] {
        [".TP", ".B \(escaped(option.synopsis))", escaped(option.help)]
    }

    private static func list(_ title: String, _ items: KeyValuePairs<String, String>) -> [String] {
        [".SH \(title)"] + items.flatMap { [".TP", ".B \($0)", $1] }
    }

    /// `\&` keeps a line that starts with a full stop from being a request.
    private static func escaped(_ text: String) -> String {
        "\\&"
            + text.replacing("\\", with: "\\e").replacing("-", with: "\\-").replacing(
                "\"", with: "\\(dq")
    }
}

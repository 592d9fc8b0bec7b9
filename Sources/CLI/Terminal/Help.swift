import Halation

extension Command {
    /// What `halation --help` prints.
    static var overview: String {
        """
        Halation renders video through GLSL effects.

        Usage: halation COMMAND [OPTIONS]

        \(list(all))

        Examples:
        \(render.exampleLines)

        `halation COMMAND --help` lists a command's options, and `halation --version` its libraries.
        """
    }

    static func list(_ commands: [Command]) -> String {
        "Commands:\n" + Table(commands.map { [$0.name, $0.summary] }, indent: 2).text
    }

    var help: String {
        let sections = groups + [.general]
        let width = options.map(\.synopsis.count).max() ?? 0
        let options = sections.map { group in
            let rows = group.options.map { [$0.synopsis.padded(toLength: width), $0.help] }
            return "\(group.title):\n\(Table(rows, indent: 2).text)"
        }
        let call = ["halation", name, usage, "[OPTIONS]"].filter { !$0.isEmpty }.joined(
            separator: " ")
        return
            ([summary, "Usage: \(call)"] + options
            + (examples.isEmpty ? [] : ["Examples:\n\(exampleLines)"]))
            .joined(separator: "\n\n")
    }

    private var exampleLines: String {
        examples.map { "  " + "halation \(name) \($0)".trimmed }.joined(separator: "\n")
    }
}

extension Option {
    var synopsis: String {
        (letter.map { "-\($0), " } ?? "") + flag + (value.map { " \($0)" } ?? "")
    }
}

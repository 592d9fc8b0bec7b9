import Halation

/// One of the program's subcommands: what help says of it, and what it does.
struct Command: Sendable {
    /// Its words, such as `render` or `project list`.
    let name: String
    /// What follows the name.
    let usage: String
    let summary: String
    let groups: [OptionGroup]
    let examples: [String]
    let run: @Sendable (Arguments, Console) async throws -> Void

    static let all: [Command] =
        [
            [render, frame, preview, probe, effects, devices, convert], shader, project, studio,
            cache,
            [manual, completions],
        ].flatMap(\.self)

    var words: [String] { name.split(separator: " ").map(String.init) }
    var options: [Option] { (groups + [.general]).flatMap(\.options) }

    /// The commands of several words that start with this one.
    static func family(_ word: String) -> [Command] {
        all.filter { $0.name.hasPrefix(word + " ") }
    }

    /// The command that the words start with, and the words after its name.
    static func starting(_ words: [String]) throws -> (command: Command, rest: [String]) {
        for count in [2, 1] where words.count >= count {
            let name = words.prefix(count).joined(separator: " ")
            if let command = all.first(where: { $0.name == name }) {
                return (command, Array(words.dropFirst(count)))
            }
        }
        let relatives = family(words[0]).map(\.name)
        guard relatives.isEmpty || words.count > 1 else {
            throw HalationError(.usage, "name one of \(relatives.listed(with: "or"))")
        }
        let name = words.prefix(relatives.isEmpty ? 1 : 2).joined(separator: " ")
        let known = relatives.isEmpty ? all.map { $0.words[0] } : relatives
        throw HalationError(
            .usage, "there is no command \(name.quoted).\(name.suggestion(among: known))")
    }
}

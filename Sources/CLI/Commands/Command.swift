import Halation

/// One of the program's subcommands: what help says of it, and what it does.
struct Command: Sendable {
    let name: String
    /// What follows the name.
    let usage: String
    let summary: String
    let groups: [OptionGroup]
    let examples: [String]
    let run: @Sendable (Arguments, Console) async throws -> Void

    static let all: [Command] = [.render, .frame, .probe, .effects, .devices, .convert]

    var options: [Option] { (groups + [.general]).flatMap(\.options) }

    static func named(_ name: String) throws -> Command {
        if let command = all.first(where: { $0.name == name }) { return command }
        throw HalationError(
            .usage, "there is no command \(name.quoted).\(name.suggestion(among: all.map(\.name)))")
    }
}

import Glibc
import Halation
import HalationJSON

/// The `halation` command.
@main
enum Main {
    static func main() async {
        // A closed pipe or a file too large is an error to report, and not the end of the process.
        signal(SIGPIPE, SIG_IGN)
        signal(SIGXFSZ, SIG_IGN)
        // If it were inherited as ignored, a child's exit status would be lost.
        signal(SIGCHLD, SIG_DFL)
        let words = (1..<Int(max(CommandLine.argc, 1))).compactMap { index in
            CommandLine.unsafeArgv[index].map { String(systemPath: $0) }
        }
        let task = Task { try await run(words) }
        let interruption = Interruption(cancel: task.cancel)
        var status: Int32 = 0
        do {
            try await task.value
        } catch let failure as JSONFailure {
            Console().note(JSON(["error": failure.error]).text(isPretty: false))
            status = failure.error.exitStatus
        } catch let error as HalationError {
            Console().fail(error)
            status = error.exitStatus
        } catch {
            Console().fail(error is CancellationError ? "interrupted" : "\(error)")
            status = interruption.exitStatus ?? 1
        }
        // Drivers' exit handlers can block behind a shader that never ends.
        _exit(status)
    }

    private static func run(_ words: [String]) async throws {
        var words = words
        if words == ["--version"] { return Console().print(Version.text) }
        if words.count == 2, words[0] == TrialProcess.argument {
            return Console().print(try TrialProcess.respond(to: words[1]))
        }
        if words.first == "help" { words = words.dropFirst() + ["--help"] }
        guard let name = words.first, !["-h", "--help"].contains(name) else {
            guard words.isEmpty else { return Console().print(Command.overview) }
            Console().note(Command.overview + "\n")
            throw HalationError(.usage, "name a command")
        }
        if words.count == 2, ["-h", "--help"].contains(words[1]),
            !Command.family(name).isEmpty, !Command.all.contains(where: { $0.name == name })
        {
            return Console().print(Command.list(Command.family(name)))
        }
        let (command, rest) = try Command.starting(words)
        let arguments = try Arguments(rest, options: command.options)
        // `render` checks each of its outputs by itself, since they may repeat an option.
        if command.name != Command.render.name { try arguments.checkRepeats() }
        let console = Console(isQuiet: arguments.has(.quiet))
        guard !arguments.has(.help) else { return console.print(command.help) }
        LibavLog.isVerbose = arguments.has(.verbose)
        try await command.run(arguments, console)
    }
}

/// An error for a program that reads `--progress json`.
struct JSONFailure: Error {
    let error: HalationError
}

extension HalationError {
    fileprivate var exitStatus: Int32 { code.blamesInput ? 2 : 1 }
}

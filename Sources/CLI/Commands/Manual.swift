import Halation

extension Command {
    static let manual = Command(
        name: "manual", usage: "", summary: "Print the man page.", groups: [],
        examples: ["| man -l -"]
    ) { _, console in
        console.print(ManualPage.text)
    }

    static let completions = Command(
        name: "completions", usage: Shell.choices,
        summary: "Print a shell's script for completing commands.", groups: [],
        examples: ["fish > ~/.config/fish/completions/halation.fish"]
    ) { arguments, console in
        guard arguments.operands.count == 1 else {
            throw HalationError(
                .usage, "name the shell: \(Shell.allCases.map(\.name).listed(with: "or"))")
        }
        console.print(try Shell(named: arguments.operands[0]).completions)
    }
}

import Halation

/// A shell, and its script that completes commands, options and their choices.
struct Shell: Choice {
    let name: String

    static let bash = Shell(name: "bash")
    static let zsh = Shell(name: "zsh")
    static let fish = Shell(name: "fish")
    static let allCases = [bash, zsh, fish]

    var completions: String {
        (self == .bash ? Self.bashLines : self == .zsh ? Self.zshLines : Self.fishLines)
            .joined(separator: "\n")
    }

    /// The commands of two words come first, so that `cache clear` is not taken for `cache`.
    private static var commands: [Command] {
        Command.all.filter { $0.words.count > 1 } + Command.all.filter { $0.words.count == 1 }
    }

    /// Each word that a command can start with, and what it is for.
    private static var firstWords: [(word: String, summary: String)] {
        var seen: Set<String> = []
        return Command.all.filter { seen.insert($0.words[0]).inserted }.map { command in
            let family = Command.family(command.words[0]).map { $0.words[1] }
            return (
                command.words[0],
                command.words.count == 1 ? command.summary : family.listed(with: "or")
            )
        }
    }

    private static var bashLines: [String] {
        func offering(_ words: [String]) -> String { "offered='\(words.joined(separator: " "))'" }
        let families = firstWords.map(\.word).filter { !Command.family($0).isEmpty }.map {
            "    '2 \($0) '*) \(offering(Command.family($0).map { $0.words[1] })) ;;"
        }
        let cases = commands.flatMap { command in
            ["    *' \(command.name) '*)", "        case $last in"]
                + command.options.filter { $0.value != nil }.map {
                    "        \($0.flag)) \(offering($0.choices)) ;;"
                }
                + [
                    "        *) [[ $word == -* ]] && \(offering(command.options.map(\.flag))) ;;",
                    "        esac ;;",
                ]
        }
        return [
            "_halation() {",
            "    local word=${COMP_WORDS[COMP_CWORD]} last=${COMP_WORDS[COMP_CWORD - 1]} offered=",
            #"    case "$COMP_CWORD ${COMP_WORDS[1]} ${COMP_WORDS[2]} " in"#,
            "    '1 '*) \(offering(firstWords.map(\.word))) ;;",
        ] + families + cases + [
            "    esac", #"    mapfile -t COMPREPLY < <(compgen -W "$offered" -- "$word")"#, "}",
            "complete -o default -F _halation halation",
        ]
    }

    private static var zshLines: [String] {
        func describing(_ items: [(String, String)]) -> String {
            "offered=(\(items.map { "\($0):\($1)".shellQuoted }.joined(separator: " "))); "
                + "_describe command offered"
        }
        let families = firstWords.map(\.word).filter { !Command.family($0).isEmpty }.map {
            "'3 \($0) '*) \(describing(Command.family($0).map { ($0.words[1], $0.summary) })) ;;"
        }
        let cases = commands.map { command in
            let options = command.options.map { option in
                let help = option.help.replacing("[", with: "\\[").replacing("]", with: "\\]")
                let action =
                    option.choices.isEmpty ? "_files" : "(\(option.choices.joined(separator: " ")))"
                let value = option.value == nil ? "" : ":value:\(action)"
                return "\(option.repeats ? "*" : "")\(option.flag)[\(help)]\(value)".shellQuoted
            }
            let count = command.words.count
            return "*' \(command.name) '*) shift \(count) words; (( CURRENT -= \(count) ))\n"
                + "    _arguments \(options.joined(separator: " ")) '*:file:_files' ;;"
        }
        return [
            "#compdef halation", "local -a offered", #"case "$CURRENT $words[2] $words[3] " in"#,
            "'2 '*) \(describing(firstWords)) ;;",
        ] + families + cases + ["esac"]
    }

    private static var fishLines: [String] {
        let start = "complete -c halation -n"
        let first = firstWords.map {
            "\(start) __fish_use_subcommand -f -a \($0) -d \($1.shellQuoted)"
        }
        return first
            + Command.all.flatMap { command -> [String] in
                let seen =
                    command.words.map { "__fish_seen_subcommand_from \($0)" }
                    + Command.family(command.name).map {
                        "not __fish_seen_subcommand_from \($0.words[1])"
                    }
                let options = command.options.map { option in
                    let choices = option.choices.joined(separator: " ")
                    let value =
                        option.value == nil ? "" : choices.isEmpty ? " -r" : " -x -a '\(choices)'"
                    return "\(start) '\(seen.joined(separator: "; and "))' -l \(option.name)"
                        + (option.letter.map { " -s \($0)" } ?? "")
                        + "\(value) -d \(option.help.shellQuoted)"
                }
                guard command.words.count > 1 else { return options }
                let isNext = "\(seen[0]); and test (count (commandline -opc)) = 2"
                return [
                    "\(start) '\(isNext)' -f -a \(command.words[1]) -d "
                        + command.summary.shellQuoted
                ] + options
            }
    }
}

extension Option {
    /// The words among its values. Those in capitals stand for others.
    fileprivate var choices: [String] {
        let words = value?.split(separator: "|").map { String($0.prefix { $0 != "[" }) } ?? []
        return words.count > 1 ? words.filter { $0 == $0.lowercased() } : []
    }
}

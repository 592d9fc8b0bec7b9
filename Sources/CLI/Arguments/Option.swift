/// A command-line option. The same values drive parsing, `--help`, the man page and completions.
struct Option: Hashable, Sendable {
    let name: String
    let letter: Character?
    /// What help calls its value, or nil if it takes none.
    let value: String?
    let help: String
    /// Whether it may be given more than once.
    let repeats: Bool

    init(
        _ name: String, letter: Character? = nil, value: String? = nil, repeats: Bool = false,
        _ help: String
    ) {
        self.name = name
        self.letter = letter
        self.value = value
        self.help = help
        self.repeats = repeats
    }

    var flag: String { "--\(name)" }
}

/// Options that help lists under one heading.
struct OptionGroup: Sendable {
    let title: String
    let options: [Option]

    init(_ title: String, _ options: Option...) {
        self.title = title
        self.options = options
    }
}

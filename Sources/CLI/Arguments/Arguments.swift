import FoundationEssentials
import Halation

/// A command's arguments, sorted into operands and the values of its options.
struct Arguments: Sendable {
    var operands: [String] = []
    /// In the order in which they were given. A switch has no value.
    var entries: [(option: Option, value: String?)] = []

    /// Takes `--name value`, `--name=value`, `-o value`, `-ovalue` and `-qy`. `--` ends the
    /// options.
    init(_ words: [String], options: [Option]) throws {
        var rest = words[...]
        while let word = rest.popFirst() {
            if word == "--" {
                operands += rest
                return
            } else if word.hasPrefix("--") {
                let sides = word.split(
                    separator: "=", maxSplits: 1, omittingEmptySubsequences: false
                ).map(String.init)
                try add(
                    Self.option(sides[0], among: options), attached: sides.dropFirst().first,
                    rest: &rest)
            } else if word.hasPrefix("-"), word != "-", !URL(typed: word).exists {
                try addLetters(word, among: options, rest: &rest)
            } else {
                operands.append(word)
            }
        }
    }

    private static func option(_ flag: String, among options: [Option]) throws -> Option {
        if let option = options.first(where: { $0.flag == flag }) { return option }
        throw HalationError(
            .usage,
            "there is no option \(flag.quoted) here.\(flag.suggestion(among: options.map(\.flag)))")
    }

    private mutating func addLetters(
        _ word: String, among options: [Option], rest: inout ArraySlice<String>
    ) throws {
        var letters = word.dropFirst()
        while let letter = letters.popFirst() {
            guard let option = options.first(where: { $0.letter == letter }),
                !options.contains(where: { $0.flag == "-" + word })
            else {
                throw HalationError(
                    .usage,
                    "there is no option \(word.quoted) here."
                        + word.suggestion(among: options.map(\.flag))
                )
            }
            let attached = option.value == nil || letters.isEmpty ? nil : String(letters)
            try add(option, attached: attached, rest: &rest)
            if option.value != nil { return }
        }
    }

    private mutating func add(
        _ option: Option, attached: String?, rest: inout ArraySlice<String>
    ) throws {
        guard let placeholder = option.value else {
            guard attached == nil else {
                throw HalationError(.usage, "\(option.flag) takes no value")
            }
            return entries.append((option, nil))
        }
        guard let value = attached ?? rest.popFirst(), !value.isEmpty else {
            throw HalationError(.usage, "\(option.flag) needs a value: \(placeholder)")
        }
        entries.append((option, value))
    }

    func checkRepeats() throws {
        for (option, _) in entries where !option.repeats && values(of: option).count > 1 {
            throw HalationError(.usage, "\(option.flag) is given twice")
        }
    }

    private func values(of option: Option) -> [String] {
        entries.compactMap { $0.option == option ? $0.value : nil }
    }

    func has(_ option: Option) -> Bool { entries.contains { $0.option == option } }

    subscript(option: Option) -> String? {
        get { values(of: option).first }
        set {
            entries.removeAll { $0.option == option }
            if let newValue { entries.append((option, newValue)) }
        }
    }

    /// Each of an option's values, as `read` understands it. Its errors name the option.
    func all<Value>(_ option: Option, _ read: (String) throws -> Value) throws -> [Value] {
        try locating(place: option.flag) { try values(of: option).map(read) }
    }

    func value<Value>(_ option: Option, _ read: (String) throws -> Value) throws -> Value? {
        try all(option, read).first
    }

    func choice<Value: Choice>(_ option: Option) throws -> Value? {
        try value(option, Value.init(named:))
    }

    /// An option's value, or an error that says it should have been `expected`.
    func parsed<Value>(
        _ option: Option, _ expected: String, _ read: (String) -> Value?
    ) throws -> Value? {
        try value(option) { try read($0).orThrow(expected: expected, found: $0) }
    }

    /// A whole number from 1 to `limit`.
    func count(_ option: Option, atMost limit: Int) throws -> Int? {
        try parsed(option, "a whole number from 1 to \(limit)") {
            Int($0.trimmed).flatMap { (1...limit).contains($0) ? $0 : nil }
        }
    }

    func time(_ option: Option) throws -> Time? {
        try parsed(option, "a time, such as 2.5 or 1:02.5", Time.init)
    }

    /// What `--size` asks for.
    func resolution() throws -> Resolution? {
        try parsed(.size, "a size, such as 1920x1080 or 720p", Resolution.init)
    }

    /// The words that would give an option again as it was given.
    func words(of option: Option) -> [String] {
        words { $0 == option }
    }

    func words(where isWanted: (Option) -> Bool) -> [String] {
        entries.filter { isWanted($0.option) }.map { option, value in
            value.map { "\(option.flag)=\($0)" } ?? option.flag
        }
    }

    func url(_ option: Option) -> URL? { self[option].map(URL.init(typed:)) }
}

extension Optional {
    func orThrow(expected: String, found text: String) throws -> Wrapped {
        guard let self else {
            throw HalationError(.invalidValue, "this must be \(expected), not \(text.quoted)")
        }
        return self
    }
}

extension URL {
    /// The file that a path on the command line names.
    init(typed path: String) {
        self.init(path: path, in: .workingFolder)
    }
}

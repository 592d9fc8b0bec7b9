import HalationCore

/// GLSL's preprocessor, which leaves the code that is live, with its macros expanded.
///
/// glslang's own drops the comments that annotate parameters and the columns that errors need,
/// and has no limit on expansion. Tests hold this one to its results.
struct Preprocessor {
    /// What it makes of a file.
    struct Output {
        var tokens: [Token] = []
        /// The words of each live `#pragma`, from `pragma` on.
        var pragmas: [[Token]] = []
        /// The code in the branches that are off, as it was written.
        var skipped: [Token] = []

        static func += (left: inout Output, right: Output) {
            left.tokens += right.tokens
            left.pragmas += right.pragmas
            left.skipped += right.skipped
        }
    }

    private struct Condition {
        let opening: Token
        var isLive: Bool
        /// Whether no later branch can be live.
        var isSettled: Bool
    }

    private var macros = Macros()
    private let includer: Includer

    init(includer: Includer) {
        self.includer = includer
    }

    /// Reads a file, and keeps its macros for the next.
    mutating func read(_ file: SourceFile, lexed: Lexer? = nil) throws -> Output {
        try includer.reading(file) { try read((lexed ?? file.lexed).tokens, of: file) }
    }

    /// Reads code that the engine adds to a file.
    mutating func read(generated code: String, in file: SourceFile) throws -> Output {
        try read(Lexer(code, file: file.name, isGenerated: true).tokens, of: file)
    }

    private mutating func read(_ tokens: [Token], of file: SourceFile) throws -> Output {
        var (output, conditions, rest) = (Output(), [Condition](), tokens[...])
        while let first = rest.first {
            let isDirective = first.startsLine && first.text == "#"
            let tail = rest.dropFirst().prefix {
                !$0.startsLine || (!isDirective && $0.text != "#")
            }
            let run = rest[..<tail.endIndex]
            rest = rest[tail.endIndex...]
            let isLive = conditions.last?.isLive ?? true
            if !isDirective {
                if isLive {
                    output.tokens += try macros.expanding(run)
                } else {
                    output.skipped += run
                }
            } else if let name = tail.first,
                try !followConditional(name, tail.dropFirst(), &conditions), isLive
            {
                output += try perform(name, tail.dropFirst(), in: file)
            }
        }
        if let open = conditions.last { throw open.opening.fault("this #if has no #endif") }
        return output
    }

    /// Follows a directive that picks a branch, and returns false for any other.
    private mutating func followConditional(
        _ name: Token, _ words: ArraySlice<Token>, _ conditions: inout [Condition]
    ) throws -> Bool {
        switch name.text {
        case "if", "ifdef", "ifndef":
            let isReached = conditions.last?.isLive ?? true
            let isLive = try isReached && holds(name, words)
            conditions.append(
                Condition(opening: name, isLive: isLive, isSettled: isLive || !isReached))
        case "elif", "else", "endif":
            guard var last = conditions.popLast() else {
                throw name.fault("this #\(name.text) has no #if")
            }
            guard name.text != "endif" else { break }
            last.isLive = try !last.isSettled && (name.text == "else" || holds(name, words))
            last.isSettled = last.isSettled || last.isLive
            conditions.append(last)
        default:
            return false
        }
        return true
    }

    private mutating func holds(_ directive: Token, _ words: ArraySlice<Token>) throws -> Bool {
        if directive.text.hasSuffix("def") {
            return try macros.isDefined(macroName(after: directive, words).text)
                == (directive.text == "ifdef")
        }
        // A macro's body may ask what is defined too.
        let plain = try resolvingDefined(macros.expanding(resolvingDefined(words)[...])[...])
        guard let value = IntegerExpression.value(of: plain[...], lookUp: { _ in 0 }) else {
            throw directive.fault("a condition is arithmetic on whole numbers and macros")
        }
        return value != 0
    }

    private func resolvingDefined(_ words: ArraySlice<Token>) throws -> [Token] {
        var (rest, result) = (words, [Token]())
        while let word = rest.popFirst() {
            guard word.text == "defined" else {
                result.append(word)
                continue
            }
            if rest.first?.text == "(" { result.append(rest.removeFirst()) }
            result += word.adding(
                try macros.isDefined(macroName(after: word, rest).text) ? "1" : "0")
            rest.removeFirst()
        }
        return result
    }

    private func macroName(after word: Token, _ words: ArraySlice<Token>) throws -> Token {
        guard let name = words.first, name.kind == .name else {
            throw word.fault("a macro's name must follow \(word.text)")
        }
        return name
    }

    private mutating func perform(
        _ name: Token, _ words: ArraySlice<Token>, in file: SourceFile
    ) throws -> Output {
        switch name.text {
        case "define":
            try macros.define(macroName(after: name, words), as: words.dropFirst())
        case "undef":
            macros.undefine(try macroName(after: name, words).text)
        case "include":
            return try locating(at: name.place) {
                try read(includer.file(named: words.map(\.text).joined(), in: file))
            }
        case "pragma":
            return Output(pragmas: [[name] + words])
        case "error":
            throw name.fault("#error " + words.prefix(40).map(\.text).joined(separator: " "))
        case "version", "extension", "line":
            break
        default:
            let known = ["define", "undef", "include", "pragma", "if", "ifdef", "ifndef", "elif"]
            throw name.fault(
                "no directive is named \(name.text.quoted)."
                    + name.text.suggestion(among: known + ["else", "endif", "error"]))
        }
        return Output()
    }
}

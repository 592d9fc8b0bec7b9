/// A word, number, sign or comment of GLSL. Halation reads only as much of the language as it
/// takes to find a file's parameters and rename its globals; glslang checks the rest.
struct Token {
    enum Kind { case name, number, sign, string, comment, space }

    var kind: Kind
    var text: String
    var line: Int
    /// Whether it lies on a line that starts with `#`.
    var isInDirective: Bool

    var isCode: Bool { kind != .comment && kind != .space }

    /// A space in its place, and the line ends that it holds.
    var blanked: String { " " + text.filter { $0 == "\n" } }

    /// A comment's words, without its marks.
    var commentText: String {
        String((text.hasPrefix("/*") ? text.dropLast(2) : text[...]).drop { "/*".contains($0) })
            .trimmed
    }

    /// Splits source text into tokens that, joined, give the text again with plain line ends.
    static func split(_ source: String) -> [Token] {
        let lines = source.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
        let bytes = Array(lines.joined(separator: "\n").utf8)
        var tokens: [Token] = []
        var (start, line, isInDirective) = (0, 1, false)
        while start < bytes.count {
            let (kind, end) = scan(bytes[start...])
            let text = String(decoding: bytes[start..<end], as: UTF8.self)
            if text == "#" { isInDirective = true }
            if text == "\n" { isInDirective = false }
            tokens.append(Token(kind: kind, text: text, line: line, isInDirective: isInDirective))
            line += bytes[start..<end].count { $0 == newline }
            start = end
        }
        return tokens
    }

    private static let newline = UInt8(ascii: "\n")

    /// The kind and the end of the token at the start of `rest`.
    private static func scan(_ rest: ArraySlice<UInt8>) -> (Kind, Int) {
        func end(of belongs: (Character) -> Bool) -> Int {
            rest.dropFirst().firstIndex { !belongs(Character(Unicode.Scalar($0))) } ?? rest.endIndex
        }
        func isWord(_ character: Character) -> Bool {
            character.isLetter || character.isNumber || character == "_" || !character.isASCII
        }
        let first = Character(Unicode.Scalar(rest[rest.startIndex]))
        let second = Character(Unicode.Scalar(rest.dropFirst().first ?? 0))
        switch (first, second) {
        case ("/", "/"):
            return (.comment, end { $0 != "\n" })
        case ("/", "*"):
            let close = rest.dropFirst(2).firstRange(of: "*/".utf8)
            return (.comment, close?.upperBound ?? rest.endIndex)
        case ("\"", _):
            let close = end { $0 != "\"" && $0 != "\n" }
            return (.string, rest[close...].first == UInt8(ascii: "\"") ? close + 1 : close)
        case ("\\", "\n"):
            return (.space, rest.startIndex + 2)
        case ("\n", _):
            return (.space, rest.startIndex + 1)
        case (" ", _), ("\t", _):
            return (.space, end { $0 == " " || $0 == "\t" })
        case ("0"..."9", _), (".", "0"..."9"):
            return (.number, end { isWord($0) || $0 == "." })
        case _ where isWord(first):
            return (.name, end(of: isWord))
        default:
            return (.sign, rest.startIndex + 1)
        }
    }
}

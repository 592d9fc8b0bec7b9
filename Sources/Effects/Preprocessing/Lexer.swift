/// Splits GLSL into tokens, which know their places and the comments after them.
struct Lexer {
    struct Comment {
        /// Its words, without its marks.
        let text: String
        let line: Int
        let isBlock: Bool
    }

    private(set) var tokens: [Token] = []
    /// The comments before any code but a directive on the first line, such as `#version`.
    private(set) var openingComments: [Comment] = []

    private let bytes: [UInt8]
    private var position = 0
    private var place: SourcePlace
    private var startsLine = true
    private var followsSpace = true
    private var isOpening = true

    /// The signs of several characters, longest first.
    private static let operators = [
        "<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "+=", "-=",
        "*=", "/=", "%=", "&=", "|=", "^=", "##",
    ].map { Array($0.utf8) }

    /// The engine's own code has no line numbers, which would be taken for the file's.
    init(_ text: String, file: String, isGenerated: Bool = false) {
        // Code that is copied from a web page may have spaces that do not break.
        let plain = text.utf8.contains(0xA0) ? text.replacing("\u{A0}", with: " ") : text
        let lines = plain.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
        bytes = Array(lines.joined(separator: "\n").utf8)
        place = SourcePlace(file: file, line: isGenerated ? nil : 1)
        while position < bytes.count { readNext() }
    }

    private func peek(_ offset: Int) -> Unicode.Scalar {
        Unicode.Scalar(position + offset < bytes.count ? bytes[position + offset] : 0)
    }

    private mutating func readNext() {
        switch (peek(0), peek(1)) {
        case ("\n", _):
            (startsLine, followsSpace) = (true, true)
            advance(by: 1)
        case (" ", _), ("\t", _):
            followsSpace = true
            advance(by: 1)
        case ("\\", "\n"):
            advance(by: 2)
        case ("/", "/"):
            readComment(length: length { peek($0) != "\n" }, isBlock: false)
        case ("/", "*"):
            let inside = length { $0 < 4 || peek($0 - 2) != "*" || peek($0 - 1) != "/" }
            readComment(length: inside, isBlock: true)
        case ("\"", _):
            let inside = length { peek($0) != "\"" && peek($0) != "\n" }
            read(.string, length: peek(inside) == "\"" ? inside + 1 : inside)
        case ("0"..."9", _), (".", "0"..."9"):
            read(.number, length: numberLength)
        case _ where peek(0).isInWord:
            read(.name, length: length { peek($0).isInWord })
        default:
            let long =
                peek(1).isInWord ? nil : Self.operators.first(where: bytes[position...].starts)
            read(.sign, length: long?.count ?? 1)
        }
    }

    /// How far the token reaches whose later bytes, by their offsets, pass a test.
    private func length(while belongs: (Int) -> Bool) -> Int {
        (1..<bytes.count - position).first { !belongs($0) } ?? bytes.count - position
    }

    private var numberLength: Int {
        let isHexadecimal = peek(1) == "x" || peek(1) == "X"
        var hasPoint = peek(0) == "."
        return length { offset in
            switch (peek(offset - 1), peek(offset)) {
            case (_, "."):
                defer { hasPoint = true }
                return !hasPoint
            case ("e", "+"), ("e", "-"), ("E", "+"), ("E", "-"):
                return !isHexadecimal
            default:
                return peek(offset).isInWord
            }
        }
    }

    private func text(length: Int) -> String {
        String(decoding: bytes[position..<position + length], as: UTF8.self)
    }

    private mutating func read(_ kind: Token.Kind, length: Int) {
        let token = Token(
            kind: kind, text: text(length: length), place: place, startsLine: startsLine,
            followsSpace: followsSpace)
        if startsLine { isOpening = isOpening && position == 0 && token.text == "#" }
        tokens.append(token)
        (startsLine, followsSpace) = (false, false)
        advance(by: length)
    }

    private mutating func readComment(length: Int, isBlock: Bool) {
        let words = text(length: length).dropLast(isBlock ? 2 : 0).drop { "/*".contains($0) }
            .trimmed
        if !startsLine {
            tokens[tokens.count - 1].remark = tokens[tokens.count - 1].remark ?? words
        } else if isOpening {
            openingComments.append(Comment(text: words, line: place.line ?? 1, isBlock: isBlock))
        }
        followsSpace = true
        advance(by: length)
    }

    private mutating func advance(by length: Int) {
        for byte in bytes[position..<position + length] {
            if byte == UInt8(ascii: "\n") {
                (place.line, place.column) = (place.line.map { $0 + 1 }, 1)
            } else if !UTF8.isContinuation(byte) {
                place.column += 1
            }
        }
        position += length
    }
}

extension Unicode.Scalar {
    fileprivate var isInWord: Bool {
        switch self {
        case "a"..."z", "A"..."Z", "0"..."9", "_": true
        default: !isASCII
        }
    }
}

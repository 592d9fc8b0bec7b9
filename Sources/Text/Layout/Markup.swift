import HalationCore

/// The text of an ASS event, in which braces hold commands and a backslash starts an escape.
struct Markup {
    enum Piece: Equatable {
        /// It shows as it is, whatever it means in ASS.
        case letter(Character)
        /// What stands between two braces.
        case commands(String)
        /// The markup that stands in for an emoji.
        case emoji(String)
        /// The markup of a place where a line may end, or must.
        case gap(String)

        static let space = gap(" ")
        static let newline = gap("\\N")
        /// libass trims plain spaces, and halves an empty line's height.
        static let hardSpace = letter("\u{A0}")
        /// Most builds of libass break lines only at spaces, so this is one of no width.
        static let unseenSpace = gap("{\\fscx0} {\\fscx}")

        /// A character of plain text.
        init(_ character: Character) {
            self =
                character.isNewline
                ? .newline : character == " " || character == "\t" ? .space : .letter(character)
        }

        var isGap: Bool { if case .gap = self { true } else { false } }
        var commands: String? { if case .commands(let text) = self { text } else { nil } }
        var letter: Character? { if case .letter(let letter) = self { letter } else { nil } }
    }

    var pieces: [Piece]

    /// What libass is to read.
    var text: String {
        pieces.map { piece in
            switch piece {
            case .letter(let letter): letter.unicodeScalars.map(Self.escaping).joined()
            case .commands(let commands): "{\(commands)}"
            case .emoji(let markup), .gap(let markup): markup
            }
        }.joined()
    }

    var commands: [Command] { pieces.compactMap(\.commands).flatMap(Command.all) }

    /// A colour as commands take it, with blue in the highest byte.
    static func argument(forRGB color: UInt32) -> String {
        "&H\(String(color.byteSwapped >> 8, radix: 16))&"
    }

    private static func escaping(_ character: Unicode.Scalar) -> String {
        switch character {
        case "{", "}": "\\\(character)"
        // A backslash has no escape, but an unseen word joiner parts it from what follows.
        case "\\": "\\\u{2060}"
        default: character.properties.generalCategory == .control ? "" : String(character)
        }
    }
}

extension Markup {
    /// A text that shows just as it is, with its indents and its empty lines.
    init(title: String) {
        let lines = title.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
        let rows = lines.map { line -> [Piece] in
            let indent = line.prefix { $0 == " " }.count
            return Array(repeating: .hardSpace, count: line.isEmpty ? 1 : indent)
                + line.dropFirst(indent).map(Piece.init)
        }
        pieces = Array(rows.joined(separator: [.newline]))
    }

    /// The text of an event of an ASS file.
    init(parsing text: String) {
        let escapes: [Unicode.Scalar: Piece] = [
            "N": .newline, "n": .gap("\\n"), "h": .hardSpace, "{": .letter("{"), "}": .letter("}"),
        ]
        pieces = []
        var rest = text.unicodeScalars[...]
        let lastBrace = rest.lastIndex(of: "}") ?? rest.startIndex
        while let first = rest.first {
            if first == "{", rest.startIndex < lastBrace {
                let commands = rest.dropFirst().prefix { $0 != "}" }
                pieces.append(.commands(String(commands)))
                rest = rest[commands.endIndex...].dropFirst()
            } else if first == "\\", let piece = rest.dropFirst().first.flatMap({ escapes[$0] }) {
                pieces.append(piece)
                rest = rest.dropFirst(2)
            } else {
                let end = rest.dropFirst().firstIndex { $0 == "{" || $0 == "\\" } ?? rest.endIndex
                pieces += String(rest[..<end]).map(Piece.init)
                rest = rest[end...]
            }
        }
    }

    /// The same markup, with places to break a line in the scripts that use no spaces.
    var allowingBreaks: Markup {
        var result: [Piece] = []
        var previous: Character?
        for piece in pieces {
            if let previous, let letter = piece.letter, Self.breaks(between: previous, and: letter)
            {
                result.append(.unseenSpace)
            }
            if piece.commands == nil { previous = piece.letter }
            result.append(piece)
        }
        return Markup(pieces: result)
    }

    /// The chief rules of Unicode's line breaking (UAX #14) for Chinese and Japanese.
    static func breaks(between first: Character, and second: Character) -> Bool {
        if first == "\u{200B}" { return true }
        return first.isWide && second.isWide && !first.opens && !second.cannotStartLine
    }
}

extension Character {
    /// Whether it is an ideograph, kana, or their punctuation.
    fileprivate var isWide: Bool {
        unicodeScalars.contains {
            $0.properties.isIdeographic || (0x3001...0x30FF).contains($0.value)
                || (0xFF01...0xFF60).contains($0.value)
        }
    }

    fileprivate var opens: Bool {
        unicodeScalars.first?.properties.generalCategory == .openPunctuation
    }

    /// Whether it may not start a line, as a full stop or the mark of a long vowel.
    fileprivate var cannotStartLine: Bool {
        !opens && (isPunctuation || unicodeScalars.first?.properties.isExtender == true)
    }
}

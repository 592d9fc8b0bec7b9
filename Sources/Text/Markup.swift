import HalationCore

/// The text of an ASS event, in which braces hold commands and a backslash starts an escape.
enum Markup {
    /// Markup that shows a text just as it is.
    static func escaping(_ text: String) -> String {
        let lines = text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
        return lines.map { line in
            // libass trims plain spaces, and halves an empty line's height. `\h` is a hard space.
            let indent = line.prefix { $0 == " " }.count
            let rest = line.dropFirst(indent).unicodeScalars.map(escaping).joined()
            return String(repeating: "\\h", count: line.isEmpty ? 1 : indent) + rest
        }.joined(separator: "\\N")
    }

    private static func escaping(_ character: Unicode.Scalar) -> String {
        switch character {
        case "{", "}": "\\\(character)"
        // A backslash has no escape, but an unseen word joiner parts it from what follows.
        case "\\": "\\\u{2060}"
        case "\t": " "
        default: character.properties.generalCategory == .control ? "" : String(character)
        }
    }

    /// libav's markup for a cue, with its braces shown. ASS would hide them as a comment.
    static func showingBraces(in markup: some StringProtocol) -> String {
        let pieces = markup.split(separator: "{", omittingEmptySubsequences: false)
        return zip(pieces, pieces.dropFirst()).reduce(String(pieces[0])) { result, pair in
            let isMarkup = pair.0.last == "\\" || pair.1.first == "\\" || pair.1.first == "}"
            return result + (isMarkup ? "{" : "\\{") + pair.1
        }
    }

    /// The same markup, with places to break a line in the scripts that use no spaces.
    ///
    /// Most builds of libass break only at spaces, so these are spaces of no width.
    static func allowingBreaks(in markup: some StringProtocol) -> String {
        var result = ""
        var previous: Character?
        var isCommand = false
        for character in markup {
            if isCommand || (character == "{" && previous != "\\") {
                isCommand = character != "}"
            } else {
                if let previous, breaks(between: previous, and: character) {
                    result += "{\\fscx0} {\\fscx}"
                }
                previous = character
            }
            result.append(character)
        }
        return result
    }

    /// The chief rules of Unicode's line breaking (UAX #14) for Chinese and Japanese.
    private static func breaks(between first: Character, and second: Character) -> Bool {
        if first == "\u{200B}" { return true }
        return first.isWide && second.isWide && !first.opens && !second.clingsToPrevious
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
    fileprivate var clingsToPrevious: Bool {
        !opens && (isPunctuation || unicodeScalars.first?.properties.isExtender == true)
    }
}

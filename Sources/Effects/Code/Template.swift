/// Code whose global names take a prefix, so that no two uses of any files ever clash.
package struct Template: Sendable {
    private var tokens: [(token: Token, takesPrefix: Bool)] = []
    /// How often it names a global, which is a measure of its length.
    package private(set) var nameCount = 0

    mutating func append(_ token: Token, takesPrefix: Bool = false) {
        tokens.append((token, takesPrefix))
        if takesPrefix { nameCount += 1 }
    }

    static func += (left: inout Template, right: Template) {
        left.tokens += right.tokens
        left.nameCount += right.nameCount
    }

    /// The code, laid out much as it was written. If it is set `apart`, each token has a line of
    /// its own, so that the line of one of glslang's errors tells the very token.
    package func text(prefix: String, apart: Bool = false) -> String {
        var text = ""
        for (index, (token, takesPrefix)) in tokens.enumerated() {
            if index > 0 {
                text += apart ? "\n" : Self.gap(from: tokens[index - 1].token, to: token)
            }
            text += takesPrefix ? prefix + token.text : token.text
        }
        return text
    }

    /// Where the token came from that has this line when the code is set apart. glslang puts a
    /// call's error at its end, so with a `name` it is the last such token up to there.
    package func place(onLine line: Int, named name: String?) -> SourcePlace? {
        guard tokens.indices.contains(line - 1) else { return nil }
        return (tokens[..<line].suffix(1_000).last { $0.token.text == name } ?? tokens[line - 1])
            .token.place
    }

    private static func gap(from first: Token, to second: Token) -> String {
        if second.startsLine {
            return "\n" + String(repeating: " ", count: min(second.place.column - 1, 40))
        }
        // Tokens that macros have brought together must not read as one.
        let isMember =
            [first.text, second.text].contains(".") && first.kind != .number
            && second.kind != .number
        let cannotJoin =
            isMember
            || [first, second].contains { $0.nesting != 0 || $0.text == "," || $0.text == ";" }
        return cannotJoin && !second.followsSpace ? "" : " "
    }
}

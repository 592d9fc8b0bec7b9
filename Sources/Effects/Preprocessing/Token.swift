/// A word, number or sign of GLSL. Halation reads only as much of the language as it takes to
/// find a file's parameters and rename its globals; glslang checks the rest.
struct Token: Sendable {
    enum Kind { case name, number, sign, string }

    var kind: Kind
    var text: String
    var place: SourcePlace
    var startsLine = false
    var followsSpace = true
    /// The words of the comment that follows it on its line.
    var remark: String?

    /// How it changes the depth of brackets.
    var nesting: Int {
        guard kind == .sign else { return 0 }
        switch text {
        case "(", "[", "{": return 1
        case ")", "]", "}": return -1
        default: return 0
        }
    }

    /// Code of the engine's own, which errors put at this token.
    func adding(_ code: String) -> [Token] {
        Lexer(code, file: place.file).tokens.map {
            Token(kind: $0.kind, text: $0.text, place: place, followsSpace: $0.followsSpace)
        }
    }

    /// An error at this token.
    func fault(_ message: String) -> ShaderFault { ShaderFault(invalidShader(message), at: place) }
}

extension ArraySlice<Token> {
    /// The parts between the commas that lie in no bracket.
    var commaSeparated: [ArraySlice<Token>] {
        var depth = 0
        return split(omittingEmptySubsequences: false) { token in
            depth += token.nesting
            return depth == 0 && token.text == ","
        }
    }
}

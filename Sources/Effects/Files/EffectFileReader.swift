import HalationCore

/// Works out what an effect file declares. Its errors belong at `line`.
struct EffectFileReader {
    private(set) var line: Int?
    private(set) var kind = EffectFile.Kind.color
    private(set) var parameters: [EffectParameter] = []
    private(set) var passes: [EffectPass] = []
    private(set) var wantsLinear = false
    private(set) var inputs: [String] = []
    private(set) var reads: [String: [CallGraph.Read]] = [:]
    private(set) var builtIns: Set<String> = []
    private(set) var code = Template()
    private(set) var reset = Template()

    private let tokens: [Token]
    private let outline: Outline
    /// The tokens that the engine deals with, and that glslang never sees.
    private var consumed: Set<Int> = []

    private static let passLimit = 32

    init(_ text: String) {
        tokens = Token.split(text)
        outline = Outline(tokens)
    }

    /// The comment that opens the file.
    var summary: String {
        let lines = tokens.prefix { !$0.isCode }.filter { $0.kind == .comment }
        let paragraph = lines.enumerated().prefix { index, comment in
            comment.line == lines[0].line + index && !comment.commentText.isEmpty
        }
        return paragraph.flatMap { $1.commentText.split(whereSeparator: \.isWhitespace) }
            .joined(separator: " ")
    }

    mutating func read(isCore: Bool) throws {
        let functions = outline.functions.map(\.name)
        guard let kind = EffectFile.Kind.allCases.first(where: { functions.contains($0.rawValue) })
        else {
            throw invalid(
                "it has no entry point. Define `vec4 color(vec4 pixel)`, `vec4 effect(vec2 uv)` "
                    + "or `vec4 transition(vec2 uv)`.")
        }
        self.kind = kind
        inputs = kind == .transition ? ["getFromColor", "getToColor"] : ["source"]
        if isCore { inputs.append("below") }
        for statement in outline.declarations {
            try readDeclaration(statement)
        }
        for directive in outline.directives {
            try readDirective(directive)
        }
        try findReads()
        writeCode(offering: BuiltIn.names(for: kind) + (isCore ? ["lookUp"] : []))
    }

    private mutating func readDeclaration(_ statement: [Int]) throws {
        let first = tokens[statement[0]]
        line = first.line
        switch first.text {
        case "uniform":
            for parameter in try UniformReader.parameters(statement, in: tokens) {
                guard !parameters.contains(where: { $0.name == parameter.name }) else {
                    throw invalid("\(parameter.name.quoted) is declared twice")
                }
                parameters.append(parameter)
            }
            consumed.formUnion(statement)
        case "precision":
            consumed.formUnion(statement)
        case "layout", "shared", "buffer", "in", "out", "varying", "attribute":
            throw invalid(
                "an effect cannot declare `\(first.text)` variables. Its inputs are its "
                    + "`uniform` parameters and `source(uv)`.")
        default:
            break
        }
    }

    private mutating func readDirective(_ directive: [Int]) throws {
        let words = directive.dropFirst().map { tokens[$0].text }
        line = tokens[directive[0]].line
        switch (words.first, words.dropFirst().first?.lowercased()) {
        case ("pragma", "linear"):
            wantsLinear = true
        case ("pragma", "pass"):
            guard passes.count < Self.passLimit else {
                throw HalationError(
                    .limitExceeded, "an effect has at most \(Self.passLimit) passes")
            }
            passes.append(
                try EffectPass(
                    Array(words.dropFirst(2)), pictures: pictures,
                    functions: outline.functions.map(\.name), parameters: parameters))
        case ("pragma", let word?) where word.suggestion(among: ["linear", "pass"]).hasSuffix("?"):
            throw invalid(
                "no pragma is named \(word.quoted).\(word.suggestion(among: ["linear", "pass"]))")
        case ("include", _):
            throw invalid("an effect is one file, and cannot use #include")
        case ("version", _), ("extension", _), ("pragma", _), ("line", _):
            break
        default:
            return
        }
        consumed.formUnion(directive)
    }

    private var pictures: [String] {
        inputs.filter { !outline.globalNames.contains($0) } + passes.map(\.name)
    }

    private mutating func findReads() throws {
        let graph = CallGraph(outline, tokens: tokens)
        line = nil
        reads[kind.rawValue] = graph.reads(from: kind.rawValue, of: pictures)
        for (index, pass) in passes.enumerated() {
            guard case .function(let function, _) = pass.work else { continue }
            let found = graph.reads(from: function, of: pictures)
            let unfilled = passes[index...].map(\.name)
            if let early = found.first(where: { unfilled.contains($0.name) }) {
                throw invalid("the pass \(pass.name) reads \(early.name) before it is filled")
            }
            reads[function] = found
        }
    }

    private mutating func writeCode(offering offered: [String]) {
        let names = Set(tokens.filter { $0.kind == .name }.map(\.text))
        builtIns = names.intersection(offered + pictures).subtracting(outline.globalNames)
        let global = outline.globalNames.union(builtIns)
        var renamed: Set<Int> = []
        var previous = ""
        for (index, token) in tokens.enumerated() {
            let isMember = previous == "." || outline.memberTokens.contains(index)
            if token.kind == .name, global.contains(token.text), !isMember, previous != "#" {
                renamed.insert(index)
            }
            if token.isCode { previous = token.text }
            if token.kind == .comment || consumed.contains(index) {
                // Lines keep their numbers, so that errors point at the user's own.
                code.append(" " + token.text.filter { $0 == "\n" })
            } else {
                code.append(token.text, takesPrefix: renamed.contains(index))
            }
        }
        for assignment in outline.initializers {
            for index in assignment {
                let isAdjacent = assignment.contains(index - 1)
                reset.append(isAdjacent ? "" : " ")
                reset.append(tokens[index].text, takesPrefix: renamed.contains(index))
            }
            reset.append(";")
        }
    }

    private func invalid(_ message: String) -> HalationError {
        HalationError(.invalidShader, message)
    }
}

/// The top level of a GLSL file: its directives, declarations and functions, as token indices.
struct Outline {
    struct Function {
        var name: String
        var parameters: [Token]
        var body: [Token]
    }

    /// The directives, each from its `#` on, and the statements that end in a semicolon.
    private(set) var directives: [[Int]] = []
    private(set) var declarations: [[Int]] = []
    private(set) var functions: [Function] = []
    /// The functions, variables, types and macros that the file declares at its top level.
    private(set) var globalNames: Set<String> = []
    /// The tokens that name a struct's members, which keep their names when globals are renamed.
    private(set) var memberTokens: Set<Int> = []
    /// The variables that are not constant, with the tokens that assign their first value.
    private(set) var initializers: [[Int]] = []
    /// The numbers, vectors and matrices that have no first value.
    private(set) var unsetVariables: [(type: String, name: Int)] = []
    private(set) var macros: Set<String> = []
    /// Where each macro that takes no arguments is first defined.
    private var plainMacros: [String: Int] = [:]

    let tokens: [Token]

    private static let numberTypes = Set(
        ["float", "int", "uint", "bool"]
            + ["vec", "ivec", "uvec", "bvec", "mat"].flatMap { type in
                (2...4).map { "\(type)\($0)" }
            })

    init(_ tokens: [Token]) {
        self.tokens = tokens
        var statement: [Int] = []
        var (depth, conditions) = (0, 0)
        for (index, token) in tokens.enumerated() where token.isCode {
            if token.isInDirective {
                conditions += addToDirective(index)
                continue
            }
            statement.append(index)
            depth += Self.nesting(of: token)
            guard depth <= 0 else { continue }
            if token.text == ";" {
                addDeclaration(statement, isConditional: conditions > 0)
                statement = []
            } else if token.text == "}", addFunction(statement) {
                statement = []
            }
        }
        // The function that a missing brace leaves open is still a function: glslang will say
        // what is wrong with it.
        _ = addFunction(statement)
        for directive in directives where directive.count > 2 && text(directive[1]) == "define" {
            let name = text(directive[2])
            macros.insert(name)
            if tokens[directive[2]...].dropFirst().first?.text != "(", plainMacros[name] == nil {
                plainMacros[name] = directive[2]
            }
        }
        globalNames.formUnion(macros)
    }

    /// The tokens that stand for one of some global names, and not for a member of that name.
    func uses(of names: Set<String>) -> [Int] {
        var previous = ""
        return tokens.indices.filter { index in
            let token = tokens[index]
            defer { if token.isCode { previous = token.text } }
            guard token.kind == .name, names.contains(token.text), previous != "#" else {
                return false
            }
            let isMember = previous == "." || memberTokens.contains(index)
            return !isMember || plainMacros[token.text].map { $0 < index } == true
        }
    }

    static func nesting(of token: Token) -> Int {
        guard token.kind == .sign else { return 0 }
        return "({[".contains(token.text) ? 1 : ")}]".contains(token.text) ? -1 : 0
    }

    private func text(_ index: Int) -> String { tokens[index].text }

    /// Returns how the token changes the depth of `#if` blocks.
    private mutating func addToDirective(_ index: Int) -> Int {
        let startsLine =
            tokens[..<index].last { $0.isCode || $0.text == "\n" }?.isInDirective != true
        if startsLine || directives.isEmpty { directives.append([]) }
        directives[directives.count - 1].append(index)
        guard directives.last?.count == 2 else { return 0 }
        return text(index).hasPrefix("if") ? 1 : text(index) == "endif" ? -1 : 0
    }

    private mutating func addFunction(_ statement: [Int]) -> Bool {
        guard let brace = statement.firstIndex(where: { text($0) == "{" }), brace > 0,
            text(statement[brace - 1]) == ")",
            let open = statement.firstIndex(where: { text($0) == "(" }),
            (1..<brace - 1).contains(open)
        else { return false }
        let code = statement.map { tokens[$0] }
        functions.append(
            Function(
                name: code[open - 1].text, parameters: Array(code[open + 1..<brace - 1]),
                body: Array(code[brace...])))
        globalNames.insert(code[open - 1].text)
        return true
    }

    private mutating func addDeclaration(_ statement: [Int], isConditional: Bool) {
        declarations.append(statement)
        let words = statement.map(text)
        guard words.first != "precision" else { return }
        let isVariable = !isConditional && !words.contains("const") && words.first != "uniform"
        // In `float[2] pair;`, it is the type that makes an array.
        let unqualified = words.drop(while: UniformReader.precisions.contains)
        let type = unqualified.dropFirst().first == "[" ? nil : unqualified.first
        var depth = 0
        var assignment: [Int]?
        var name: Int?
        for (position, index) in statement.enumerated() {
            let next = words.dropFirst(position + 1).first ?? ";"
            if depth == 0, ",;".contains(words[position]) {
                // A list in braces can initialise a variable, but cannot be assigned to it.
                if let assignment, isVariable, !assignment.contains(where: { text($0) == "{" }) {
                    initializers.append(assignment)
                }
                assignment = nil
            } else if assignment != nil {
                assignment?.append(index)
            } else if depth == 0, words[position] == "=", let name {
                assignment = [name, index]
            } else if tokens[index].kind == .name, position > 0, "(=;,[{".contains(next),
                !["const", "["].contains(words[position - 1])
            {
                if depth == 0 {
                    name = index
                    globalNames.insert(words[position])
                    if isVariable, ",;".contains(next), let type, Self.numberTypes.contains(type) {
                        unsetVariables.append((type, index))
                    }
                } else if words.contains("struct") {
                    memberTokens.insert(index)
                }
            }
            depth += Self.nesting(of: tokens[index])
        }
    }
}

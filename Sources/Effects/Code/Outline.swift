/// The functions and the declarations of preprocessed GLSL, as ranges of its tokens.
struct Outline {
    struct Function {
        let name: String
        let resultType: Range<Int>
        /// Both without their brackets.
        let parameters: Range<Int>
        let body: Range<Int>
    }

    let tokens: [Token]
    private(set) var functions: [Function] = []
    /// What stands at the top level and ends in a semicolon.
    private(set) var statements: [Range<Int>] = []
    /// All that declare variables, types or members, in order.
    private(set) var declarations: [Declaration] = []
    /// The functions, variables and types that the file declares at its top level.
    private(set) var globalNames: Set<String> = []
    /// The tokens that name a struct's members, which keep their names when globals are renamed.
    private var memberTokens: Set<Int> = []
    /// For each bracket that opens, where it closes. One that never does closes after the end.
    private var closers: [Int: Int] = [:]

    init(_ tokens: [Token]) {
        self.tokens = tokens
        var open: [Int] = []
        for (index, token) in tokens.enumerated() {
            if token.nesting > 0 { open.append(index) }
            if token.nesting < 0, let opener = open.popLast() { closers[opener] = index }
        }
        var start = 0
        while start < tokens.count { start = readTopLevel(from: start) }
    }

    /// The text of a token, which is empty past either end.
    subscript(index: Int) -> String { tokens.indices.contains(index) ? tokens[index].text : "" }

    func isName(_ index: Int) -> Bool { index < tokens.count && tokens[index].kind == .name }

    /// What lies between a bracket and its match.
    func inside(_ bracket: Int) -> Range<Int> {
        bracket + 1..<closers[bracket, default: tokens.count]
    }

    /// The next token, after all that lies inside this one if it is a bracket.
    func after(_ index: Int) -> Int {
        min(tokens[index].nesting > 0 ? inside(index).upperBound + 1 : index + 1, tokens.count)
    }

    /// The first of some signs from `start` on that lies in no bracket, or else the end.
    func first(of signs: Set<String>, from start: Int) -> Int {
        var index = start
        while index < tokens.count, !signs.contains(self[index]), tokens[index].nesting >= 0 {
            index = after(index)
        }
        return index
    }

    /// What stands in each pair of a variable's brackets, and of its type's.
    func lengths(of variable: Declaration.Variable, in declaration: Declaration) -> [Range<Int>] {
        [declaration.sizes, variable.sizes].flatMap { brackets in
            sequence(first: brackets.lowerBound) { brackets.contains($0) ? after($0) : nil }
                .prefix(while: brackets.contains).map(inside)
        }
    }

    /// The tokens that stand for one of some global names, and not for a member of that name.
    func uses(of names: Set<String>) -> [Int] {
        tokens.indices.filter {
            isName($0) && names.contains(self[$0]) && self[$0 - 1] != "."
                && !memberTokens.contains($0)
        }
    }

    /// Reads one function or statement, and returns where the next starts.
    private mutating func readTopLevel(from start: Int) -> Int {
        let sign = first(of: [";", "(", "="], from: start)
        if self[sign] == "(", sign > start + 1, isName(sign - 1) {
            globalNames.insert(self[sign - 1])
            let brace = after(sign)
            if self[brace] == "{" {
                functions.append(
                    Function(
                        name: self[sign - 1], resultType: start..<sign - 1,
                        parameters: inside(sign), body: inside(brace)))
                readDeclarations(in: inside(brace), scope: .function)
                return after(brace)
            }
        }
        let end = min(first(of: [";"], from: sign) + 1, tokens.count)
        statements.append(start..<end)
        _ = readDeclaration(at: start, scope: .file)
        return end
    }

    private mutating func readDeclarations(in range: Range<Int>, scope: Declaration.Scope) {
        var index = range.lowerBound
        while index < range.upperBound {
            let startsStatement =
                ["{", "}", ";", ":"].contains(self[index - 1])
                || (self[index - 2], self[index - 1]) == ("for", "(")
            index = (startsStatement ? readDeclaration(at: index, scope: scope) : nil) ?? index + 1
        }
    }

    /// Returns where the declaration ends, or nil if none starts there.
    private mutating func readDeclaration(at start: Int, scope: Declaration.Scope) -> Int? {
        guard let declaration = Declaration(at: start, scope: scope, in: self) else { return nil }
        // GLSL has no struct inside another.
        if let members = declaration.members, scope != .struct {
            readDeclarations(in: members, scope: .struct)
        }
        declarations.append(declaration)
        let names = declaration.variables.map(\.name)
        if scope == .struct { memberTokens.formUnion(names) }
        if scope == .file {
            globalNames.formUnion(names.map { self[$0] })
            if declaration.members != nil, isName(declaration.type) {
                globalNames.insert(self[declaration.type])
            }
        }
        return declaration.range.upperBound
    }
}

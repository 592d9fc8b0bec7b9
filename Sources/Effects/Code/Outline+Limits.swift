import HalationCore

// glslang recurses over expressions and writes out whole arrays with no limit of its own, so what
// would take all its stack or memory is refused before it sees it.
extension Outline {
    func checkLimits() throws {
        try checkDepth()
        try checkComparisons(of: sizes())
        try checkCalls()
    }

    /// glslang's search for recursion takes a time that grows with the square of this count.
    private func checkCalls() throws {
        let names = Set(functions.map(\.name))
        var count = 0
        for function in functions {
            count += Set(function.body.lazy.map { self[$0] }.filter(names.contains)).count
            guard count > Limits.shaderCalls else { continue }
            throw ShaderFault(
                overLimit:
                    "more pairs of its functions call each other than the limit of "
                    + "\(Limits.shaderCalls)",
                at: tokens[function.resultType.upperBound].place)
        }
    }

    /// glslang compares two arrays with code for each element.
    private func checkComparisons(of sizes: [String: Double]) throws {
        var count = 0.0
        for index in tokens.indices where self[index] == "==" || self[index] == "!=" {
            let size = min(sizes[self[index - 1]] ?? 0, sizes[self[index + 1]] ?? 0)
            count += size > 1 ? size : 0
            guard count > Double(Limits.shaderVariable) else { continue }
            throw ShaderFault(
                overLimit:
                    "it compares whole arrays of more than \(Limits.shaderVariable) numbers "
                    + "in all, or of a size that takes more than arithmetic",
                at: tokens[index].place)
        }
    }

    private func checkDepth() throws {
        /// The operators so far of the expression in one bracket, and the most in any inside that.
        struct Level {
            var operators = 0
            var inner = 0
            var deepest = 0

            var depth: Int { max(deepest, operators + inner) }
        }
        var (outer, level) = ([Level](), Level())
        for (index, token) in tokens.enumerated() {
            if token.nesting > 0 {
                outer.append(level)
                level = Level()
            } else if token.nesting < 0, let parent = outer.popLast() {
                let depth = level.depth
                level = parent
                level.inner = max(level.inner, depth)
            }
            let ends = token.text == ";" || token.text == "}"
            // A list of arguments or elements is flat, where commas in a statement are operators.
            if (ends && self[index + 1] != "else") || (token.text == "," && !outer.isEmpty) {
                level = Level(deepest: level.depth)
            } else if token.kind == .sign
                ? token.nesting == 0 || token.text == "]" : token.text == "if"
            {
                level.operators += 1
            }
            guard outer.count <= Limits.shaderNesting else {
                throw ShaderFault(
                    overLimit:
                        "brackets are nested deeper than the limit of \(Limits.shaderNesting)",
                    at: token.place)
            }
            guard level.depth <= Limits.expressionDepth else {
                throw ShaderFault(
                    overLimit: "one expression chains more operators than the limit of "
                        + "\(Limits.expressionDepth). Split it into several statements.",
                    at: token.place)
            }
        }
    }

    /// The size of each variable, or infinity where that takes more than arithmetic. It counts each
    /// vector as one number, and the compiled code is measured exactly.
    private func sizes() throws -> [String: Double] {
        var (constants, types, variables) = (
            [String: Int](), [String: Double](), [String: Double]()
        )
        var (members, unknown) = (0.0, Set<String>())
        func value(_ range: Range<Int>) -> Int? {
            IntegerExpression.value(of: tokens[range]) { constants[$0] }
        }
        for declaration in declarations {
            if declaration.members != nil {
                (types[self[declaration.type]], members) = (members, 0)
            }
            for variable in declaration.variables {
                let (name, lengths) = (self[variable.name], lengths(of: variable, in: declaration))
                let stated = lengths.reduce(types[self[declaration.type]] ?? 1) {
                    $0 * Double(max(value($1) ?? 1, 1))
                }
                // An array of other arrays may take its size from them.
                let list = lengths.contains(where: \.isEmpty) ? variable.value ?? 0..<0 : 0..<0
                let listed = list.filter { [",", ")", "}"].contains(self[$0 + 1]) }.reduce(0) {
                    $0 + (variables[self[$1]] ?? 0)
                }
                let size = max(stated, listed)
                variables[name] = size
                if lengths.contains(where: { !$0.isEmpty && value($0) == nil }) {
                    unknown.insert(name)
                }
                if declaration.scope == .struct { members += size }
                if declaration.isConstant { constants[name] = variable.value.flatMap(value) }
                guard max(size, members) > Double(Limits.shaderVariable) else { continue }
                throw ShaderFault(Limits.largeVariable, at: tokens[variable.name].place)
            }
        }
        return unknown.reduce(into: variables) { $0[$1] = .infinity }
    }
}

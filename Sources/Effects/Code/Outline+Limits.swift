import HalationCore

// glslang recurses over expressions and writes out whole arrays with no limit of its own, so what
// would take all its stack or memory is refused before it sees it.
extension Outline {
    func checkLimits() throws {
        try checkDepth()
        try checkSizes()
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

    /// Counts each vector as one number, and a size that takes more than arithmetic as 1. The
    /// compiled code is measured exactly.
    private func checkSizes() throws {
        var (constants, types, variables) = (
            [String: Int](), [String: Double](), [String: Double]()
        )
        var members = 0.0
        func value(_ range: Range<Int>) -> Int? {
            IntegerExpression.value(of: tokens[range]) { constants[$0] }
        }
        func count(_ brackets: Range<Int>) -> Double {
            let openers = brackets.filter { self[$0] == "[" }
            return openers.reduce(1) { $0 * Double(max(value(inside($1)) ?? 1, 1)) }
        }
        for declaration in declarations {
            if declaration.members != nil {
                (types[self[declaration.type]], members) = (members, 0)
            }
            let element = (types[self[declaration.type]] ?? 1) * count(declaration.sizes)
            for variable in declaration.variables {
                // An array of other arrays may take its size from them.
                let parts = (variable.value ?? 0..<0).filter {
                    [",", ")", "}"].contains(self[$0 + 1])
                }
                let isUnsized = (declaration.sizes.lowerBound..<variable.sizes.upperBound)
                    .suffix(64).contains { self[$0] == "[" && self[$0 + 1] == "]" }
                let listed = isUnsized ? parts.reduce(0) { $0 + (variables[self[$1]] ?? 0) } : 0
                let size = max(element * count(variable.sizes), listed)
                variables[self[variable.name]] = size
                if declaration.scope == .struct { members += size }
                if declaration.isConstant {
                    constants[self[variable.name]] = variable.value.flatMap(value)
                }
                guard max(size, members) > Double(Limits.shaderVariable) else { continue }
                throw ShaderFault(Limits.largeVariable, at: tokens[variable.name].place)
            }
        }
    }
}

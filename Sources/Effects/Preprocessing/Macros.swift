import HalationCore

/// The macros that are defined so far, and their expansion, which has a limit.
struct Macros {
    private struct Macro {
        /// Nil for one that takes no brackets.
        var parameters: [String]?
        var body: [Token]
    }

    /// What is left to read.
    private enum Item {
        /// A name that turns up in its own expansion is never expanded again.
        case token(Token, isFinal: Bool = false)
        case end(ofMacro: String)

        /// A very long token counts as several.
        var weight: Int {
            if case .token(let token, _) = self { 1 + token.text.utf8.count / 32 } else { 0 }
        }
    }

    private var macros: [String: Macro] = [:]
    /// Those whose expansions are being read.
    private var open: Set<String> = []
    private var tokenCount = 0

    /// What glslang defines for the GLSL that effects are compiled as.
    private static let predefined = [
        "__VERSION__": "450", "__FILE__": "0", "GL_core_profile": "1", "VULKAN": "100",
        "GL_FRAGMENT_PRECISION_HIGH": "1",
    ]

    func isDefined(_ name: String) -> Bool {
        macros[name] != nil || Self.predefined[name] != nil || name == "__LINE__"
    }

    /// Takes the tokens of a `#define` after its name.
    mutating func define(_ name: Token, as rest: ArraySlice<Token>) throws {
        var macro = Macro(body: Array(rest))
        if let first = rest.first, first.text == "(", !first.followsSpace {
            let list = rest.dropFirst().prefix { $0.text != ")" }
            let names = list.isEmpty ? [] : list.commaSeparated
            guard list.endIndex < rest.endIndex,
                names.allSatisfy({ $0.count == 1 && $0.first?.kind == .name })
            else { throw first.fault("a macro's parameters are names with commas between them") }
            macro.parameters = names.joined().map(\.text)
            macro.body = Array(rest[(list.endIndex + 1)...])
        }
        if let old = macros.updateValue(macro, forKey: name.text),
            old.body.map(\.text) != macro.body.map(\.text)
        {
            throw name.fault("the macro \(name.text) is already defined as something else")
        }
    }

    mutating func undefine(_ name: String) {
        macros[name] = nil
    }

    mutating func expanding(_ tokens: ArraySlice<Token>) throws -> [Token] {
        try expanding(tokens.map { .token($0) }, depth: 0).compactMap {
            if case .token(let token, _) = $0 { token } else { nil }
        }
    }

    private mutating func expanding(_ items: [Item], depth: Int) throws -> [Item] {
        var (pending, done) = (Array(items.reversed()), [Item]())
        while let (token, isFinal) = next(in: &pending) {
            guard !isFinal, token.kind == .name else {
                done.append(.token(token, isFinal: isFinal))
                continue
            }
            guard let macro = macros[token.text] else {
                done.append(.token(Self.valueIfPredefined(token)))
                continue
            }
            guard macro.parameters == nil || Self.opensBracket(pending) else {
                done.append(.token(token))
                continue
            }
            guard depth < Limits.shaderNesting else {
                throw ShaderFault(
                    overLimit: "macros are nested deeper than the limit of \(Limits.shaderNesting)",
                    at: token.place)
            }
            let given = try macro.parameters.map { try arguments(for: $0, of: token, in: &pending) }
            let body = try body(of: macro, for: token, arguments: given ?? [], depth: depth)
            open.insert(token.text)
            pending.append(.end(ofMacro: token.text))
            pending += body.reversed()
        }
        return done
    }

    private mutating func next(in pending: inout [Item]) -> (token: Token, isFinal: Bool)? {
        while let item = pending.popLast() {
            switch item {
            case .end(let name): open.remove(name)
            case .token(let token, let isFinal):
                return (token, isFinal || open.contains(token.text))
            }
        }
        return nil
    }

    private static func opensBracket(_ pending: [Item]) -> Bool {
        for case .token(let token, _) in pending.reversed() { return token.text == "(" }
        return false
    }

    private static func valueIfPredefined(_ name: Token) -> Token {
        let value = name.text == "__LINE__" ? "\(name.place.line ?? 0)" : predefined[name.text]
        guard let value else { return name }
        return Token(kind: .number, text: value, place: name.place)
    }

    private mutating func arguments(
        for parameters: [String], of name: Token, in pending: inout [Item]
    ) throws -> [[Item]] {
        var (arguments, depth) = ([[Item]](), 0)
        while let (token, isFinal) = next(in: &pending) {
            try spend(1, on: name)
            depth += token.text == "(" ? 1 : token.text == ")" ? -1 : 0
            if depth == 1, arguments.isEmpty || token.text == "," {
                arguments.append([])
            } else if depth > 0 {
                arguments[arguments.count - 1].append(.token(token, isFinal: isFinal))
            } else if arguments.count == max(parameters.count, 1) {
                return arguments
            } else {
                throw name.fault(
                    "the macro \(name.text) has \(parameters.count) parameters, "
                        + "and is given \(arguments.count) arguments")
            }
        }
        throw name.fault("the arguments of the macro \(name.text) have no closing bracket")
    }

    /// A macro's body with the arguments put in. Its own tokens take the place of the call.
    private mutating func body(
        of macro: Macro, for call: Token, arguments: [[Item]], depth: Int
    ) throws -> [Item] {
        var (result, expanded) = ([Item](), [Int: [Item]]())
        var joins = false
        for (index, token) in macro.body.enumerated() where token.text != "##" {
            let isJoined = index > 0 && macro.body[index - 1].text == "##"
            let isRaw = isJoined || macro.body.dropFirst(index + 1).first?.text == "##"
            var own = token
            (own.place, own.startsLine) = (call.place, index == 0 && call.startsLine)
            var items = [Item.token(own)]
            if let position = macro.parameters?.firstIndex(of: token.text) {
                if !isRaw, expanded[position] == nil {
                    expanded[position] = try expanding(arguments[position], depth: depth + 1)
                }
                items = isRaw ? arguments[position] : expanded[position] ?? []
            }
            try spend(max(items.reduce(0) { $0 + $1.weight }, 1), on: call)
            if isJoined, joins, case .token(let left, _) = result.last,
                case .token(let right, _) = items.first
            {
                try spend(left.text.utf8.count + right.text.utf8.count, on: call)
                result.removeLast()
                items.replaceSubrange(
                    ...0, with: left.adding(left.text + right.text).map { .token($0) })
            }
            joins = !items.isEmpty || (isJoined && joins)
            result += items
        }
        return result
    }

    private mutating func spend(_ count: Int, on call: Token) throws {
        tokenCount += count
        guard tokenCount > Limits.macroTokens else { return }
        throw ShaderFault(
            overLimit: "its macros expand to more than the limit of \(Limits.macroTokens) tokens",
            at: call.place)
    }
}

import HalationCore

/// Works out the whole-number arithmetic of an `#if`, or of an array's size.
struct IntegerExpression {
    private var rest: ArraySlice<Token>
    private let lookUp: (String) -> Int?

    /// The operators of two operands, from those that bind least.
    private static let levels: [Set<String>] = [
        ["||"], ["&&"], ["|"], ["^"], ["&"], ["==", "!="], ["<", ">", "<=", ">="], ["<<", ">>"],
        ["+", "-"], ["*", "/", "%"],
    ]

    /// Nil if the tokens are no such arithmetic, or have a name that `lookUp` does not know.
    static func value(of tokens: ArraySlice<Token>, lookUp: @escaping (String) -> Int?) -> Int? {
        var expression = IntegerExpression(rest: tokens, lookUp: lookUp)
        let value = expression.read(from: 0, depth: 0)
        return expression.rest.isEmpty ? value : nil
    }

    private mutating func read(from lowest: Int, depth: Int) -> Int? {
        var result = readOperand(depth: depth)
        while let left = result, let sign = rest.first?.text,
            let level = Self.levels.firstIndex(where: { $0.contains(sign) }), level >= lowest
        {
            rest.removeFirst()
            result = read(from: level + 1, depth: depth + 1).map { Self.apply(sign, left, $0) }
        }
        return result
    }

    private mutating func readOperand(depth: Int) -> Int? {
        guard depth < Limits.shaderNesting, let token = rest.popFirst() else { return nil }
        switch token.text {
        case "(":
            let inner = read(from: 0, depth: depth + 1)
            return rest.popFirst()?.text == ")" ? inner : nil
        case "+", "int", "uint": return readOperand(depth: depth + 1)
        case "-": return readOperand(depth: depth + 1).map { 0 &- $0 }
        case "~": return readOperand(depth: depth + 1).map { ~$0 }
        case "!": return readOperand(depth: depth + 1).map { $0 == 0 ? 1 : 0 }
        default: return token.kind == .name ? lookUp(token.text) : Self.number(token.text)
        }
    }

    private static func number(_ text: String) -> Int? {
        let digits = text.lowercased().prefix { $0 != "u" }
        return Int(glsl: digits) ?? Double(digits).flatMap { Int(exactly: $0) }
    }

    private static func apply(_ sign: String, _ left: Int, _ right: Int) -> Int {
        let truths = [
            "||": left != 0 || right != 0, "&&": left != 0 && right != 0, "==": left == right,
            "!=": left != right, "<": left < right, ">": left > right, "<=": left <= right,
            ">=": left >= right,
        ]
        if let truth = truths[sign] { return truth ? 1 : 0 }
        switch sign {
        case "|": return left | right
        case "^": return left ^ right
        case "&": return left & right
        case "<<": return left << right
        case ">>": return left >> right
        case "+": return left &+ right
        case "-": return left &- right
        case "*": return left &* right
        case "/": return right == 0 ? 0 : left.dividedReportingOverflow(by: right).partialValue
        default:
            return right == 0 ? 0 : left.remainderReportingOverflow(dividingBy: right).partialValue
        }
    }
}

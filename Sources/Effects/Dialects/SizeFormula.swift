import HalationCore

/// The width or the height of an ISF pass, such as `max(floor($WIDTH / 4.0), 1.0)`.
package indirect enum SizeFormula: Sendable {
    case number(Double)
    case variable(String)
    case operation(@Sendable (Double, Double) -> Double, SizeFormula, SizeFormula)

    private typealias Operations = [String: @Sendable (Double, Double) -> Double]

    /// The operators, from those that bind least.
    private static let levels: [Operations] = [
        ["+": { $0 + $1 }, "-": { $0 - $1 }], ["*": { $0 * $1 }, "/": { $0 / $1 }],
    ]
    private static let functions: Operations = [
        "min": { Swift.min($0, $1) }, "max": { Swift.max($0, $1) },
        "floor": { x, _ in x.rounded(.down) }, "ceil": { x, _ in x.rounded(.up) },
        "round": { x, _ in x.rounded() }, "abs": { x, _ in abs(x) },
        "sqrt": { x, _ in x.squareRoot() },
    ]
    /// It bounds the depth of the recursion too.
    private static let wordLimit = 100

    /// `variables` are the names that may follow a `$`, beside `WIDTH` and `HEIGHT`.
    init(_ text: String, variables: [String]) throws {
        var words = Lexer(text, file: "").tokens.map(\.text)[...]
        guard words.count <= Self.wordLimit,
            let formula = Self.read(&words, level: 0, variables: variables + ["WIDTH", "HEIGHT"]),
            words.isEmpty
        else {
            throw invalidShader("a pass's size cannot be \(text.quoted)")
        }
        self = formula
    }

    package func value(with variables: [String: Double]) -> Double {
        switch self {
        case .number(let number): number
        case .variable(let name): variables[name] ?? 0
        case .operation(let apply, let first, let second):
            apply(first.value(with: variables), second.value(with: variables))
        }
    }

    private static func read(
        _ words: inout ArraySlice<String>, level: Int, variables: [String]
    ) -> SizeFormula? {
        guard level < levels.count else { return readOperand(&words, variables: variables) }
        var result = read(&words, level: level + 1, variables: variables)
        while let first = result, let apply = words.first.flatMap({ levels[level][$0] }) {
            words.removeFirst()
            result = read(&words, level: level + 1, variables: variables).map {
                .operation(apply, first, $0)
            }
        }
        return result
    }

    private static func readOperand(
        _ words: inout ArraySlice<String>, variables: [String]
    ) -> SizeFormula? {
        guard let word = words.popFirst() else { return nil }
        if let number = Double(word) { return .number(number) }
        if word == "$" {
            return words.popFirst().flatMap { variables.contains($0) ? .variable($0) : nil }
        }
        let function = functions[word]
        guard (function == nil ? word : words.popFirst()) == "(",
            let first = read(&words, level: 0, variables: variables)
        else { return nil }
        var second = Optional(first)
        if function != nil, words.first == "," {
            words.removeFirst()
            second = read(&words, level: 0, variables: variables)
        }
        guard let second, words.popFirst() == ")" else { return nil }
        return function.map { .operation($0, first, second) } ?? first
    }
}

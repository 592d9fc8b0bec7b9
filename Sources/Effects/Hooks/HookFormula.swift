import HalationCore

/// A hook's size or condition, in reverse Polish notation: `HOOKED.w 2 *`.
package struct HookFormula: Sendable {
    private let words: [String]

    private static let operators: [String: @Sendable (Double, Double) -> Double] = [
        "+": { $0 + $1 }, "-": { $0 - $1 }, "*": { $0 * $1 }, "/": { $0 / $1 },
        "%": { $0.truncatingRemainder(dividingBy: $1) },
        ">": { $0 > $1 ? 1 : 0 }, "<": { $0 < $1 ? 1 : 0 }, "=": { $0 == $1 ? 1 : 0 },
    ]

    init(_ words: [String]) throws {
        self.words = words
        guard value(of: { _ in 1 }) != nil else {
            throw invalidShader(
                "\(words.joined(separator: " ").quoted) is not a formula such as `HOOKED.w 2 *`")
        }
    }

    /// Nil if it names something that has no value.
    package func value(of variable: (String) -> Double?) -> Double? {
        var stack: [Double] = []
        for word in words {
            if let apply = Self.operators[word] {
                guard let second = stack.popLast(), let first = stack.popLast() else { return nil }
                stack.append(apply(first, second))
            } else if word == "!" {
                guard let operand = stack.popLast() else { return nil }
                stack.append(operand == 0 ? 1 : 0)
            } else {
                guard let number = Double(word) ?? variable(word) else { return nil }
                stack.append(number)
            }
        }
        return stack.count == 1 ? stack[0] : nil
    }
}

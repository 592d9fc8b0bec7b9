/// What an effect's parameter is set to: numbers, a truth value, or a word such as a colour, a
/// menu's item or an image's path. The effect's file decides what it may be.
public struct ParameterValue: Hashable, Sendable {
    package enum Form: Hashable {
        case numbers([Double])
        case truth(Bool)
        case word(String)
    }

    package let form: Form

    /// One number.
    public init(_ number: Double) {
        self.init([number])
    }

    /// The components of a vector.
    public init(_ numbers: [Double]) {
        form = .numbers(numbers)
    }

    /// On or off.
    public init(_ truth: Bool) {
        form = .truth(truth)
    }

    /// A colour.
    public init(_ color: Color) {
        form = .word(color.description)
    }

    /// A value as it is typed on the command line: `2`, `true`, `#ff6633`, `0.5/0.5` or `left`.
    public init(_ text: String) {
        let text = text.trimmed
        let parts = text.split(separator: "/", omittingEmptySubsequences: false)
        let numbers = parts.compactMap { Double($0.trimmed) }
        if let truth = Bool(text.lowercased()) {
            form = .truth(truth)
        } else {
            form = numbers.count == parts.count ? .numbers(numbers) : .word(text)
        }
    }

    /// Its one number, or a vector's components. Nil if it is a truth value or a word.
    public var numbers: [Double]? {
        if case .numbers(let numbers) = form { numbers } else { nil }
    }

    /// Whether it is on. Nil unless it is a truth value.
    public var truth: Bool? {
        if case .truth(let truth) = form { truth } else { nil }
    }

    /// The colour that it names, if it is such a word.
    public var color: Color? {
        if case .word(let word) = form { Color(word) } else { nil }
    }
}

extension ParameterValue: ExpressibleByIntegerLiteral, ExpressibleByFloatLiteral,
    ExpressibleByBooleanLiteral, ExpressibleByStringLiteral
{
    /// A whole number.
    public init(integerLiteral value: Int) {
        self.init([Double(value)])
    }

    /// A number.
    public init(floatLiteral value: Double) {
        self.init([value])
    }

    /// On or off.
    public init(booleanLiteral value: Bool) {
        self.init(value)
    }

    /// A value as it is typed on the command line.
    public init(stringLiteral text: String) {
        self.init(text)
    }
}

extension ParameterValue: CustomStringConvertible {
    /// The value as it is typed on the command line.
    public var description: String {
        switch form {
        case .numbers(let numbers): numbers.map { $0.formatted(upTo: 6) }.joined(separator: "/")
        case .truth(let truth): "\(truth)"
        case .word(let word): word
        }
    }
}

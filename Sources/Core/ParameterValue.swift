import FoundationEssentials

/// What an effect's parameter is set to: numbers, a truth value, a video, or a word such as a
/// colour, a menu's item or an image's path. The effect's file decides what it may be.
public struct ParameterValue: Hashable, Sendable {
    package enum Form: Hashable {
        case numbers([Double])
        case truth(Bool)
        case word(String)
        case rows([[Double]])
        case video(URL, start: Time?)
    }

    package let form: Form

    /// One number, which also sets every component of a vector.
    public init(_ number: Double) {
        self.init([number])
    }

    /// The components of a vector.
    public init(_ numbers: [Double]) {
        form = .numbers(numbers)
    }

    /// A curve's points, an array's vectors or a matrix's columns.
    public init(rows: [[Double]]) {
        form = .rows(rows)
    }

    /// A video that plays in step with the clip, from the clip's own `in` or else from `start`.
    public init(source: URL, in start: Time? = nil) {
        form = .video(source, start: start)
    }

    /// The value of a `bool` parameter.
    public init(_ truth: Bool) {
        form = .truth(truth)
    }

    /// A colour for a `vec3` or `vec4` parameter, rounded to 8 bits a component.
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

    /// Its one number, a vector's components, or all its rows' numbers. Nil if it has none.
    public var numbers: [Double]? {
        switch form {
        case .numbers(let numbers): numbers
        case .rows(let rows): rows.flatMap(\.self)
        default: nil
        }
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

    /// The value of a `bool` parameter.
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
        case .numbers, .rows: (numbers ?? []).map { $0.formatted(upTo: 6) }.joined(separator: "/")
        case .video(let url, _): url.path
        case .truth(let truth): "\(truth)"
        case .word(let word): word
        }
    }
}

import FoundationEssentials

/// A statement whose interpolated values are bound to it, and so never become part of its text.
struct SQL: ExpressibleByStringInterpolation, StringInterpolationProtocol {
    enum Value {
        case integer(Int)
        case text(String)
    }

    private(set) var text = ""
    private(set) var values: [Value?] = []

    init(stringLiteral text: String) {
        self.text = text
    }

    init(stringInterpolation statement: SQL) {
        self = statement
    }

    init(literalCapacity: Int, interpolationCount: Int) {}

    mutating func appendLiteral(_ literal: String) {
        text += literal
    }

    mutating func appendInterpolation(_ part: SQL) {
        text += part.text
        values += part.values
    }

    mutating func appendInterpolation(_ value: String?) {
        text += "?"
        values.append(value.map(Value.text))
    }

    mutating func appendInterpolation(_ value: Int?) {
        text += "?"
        values.append(value.map(Value.integer))
    }

    /// Dates are kept as milliseconds since 1970.
    mutating func appendInterpolation(_ date: Date) {
        appendInterpolation(Int(date.timeIntervalSince1970 * 1_000))
    }
}

/// One row of a query's result, by column name. Nulls are left out.
struct Row {
    var columns: [String: String] = [:]

    subscript(name: String) -> String? { columns[name] }

    func text(_ name: String) -> String { self[name] ?? "" }

    func integer(_ name: String) -> Int { Int(text(name)) ?? 0 }

    func date(_ name: String) -> Date { Date(timeIntervalSince1970: Double(integer(name)) / 1_000) }
}

import Halation

/// A stretch of time as it is typed: `1-3.5`, `10-` or `-1:30`.
struct TimeSpan {
    let start: TypedTime
    let end: TypedTime?

    init(_ text: String) throws {
        let sides = text.split(separator: "-", omittingEmptySubsequences: false).map(\.trimmed)
        let times = sides.map(TypedTime.init)
        let isValid = sides.count == 2 && zip(sides, times).allSatisfy { $0.isEmpty || $1 != nil }
        _ = try (isValid ? () : nil).orThrow(
            expected: "two times, such as 1-3.5, 1:00-1:30 or 10-", found: text)
        (start, end) = (times[0] ?? .seconds(0), times[1])
    }
}

extension Int {
    /// A count above zero such as `20M` or `1.5GiB`, in which each prefix is `base` times the last.
    init?(quantity text: String, base: Double) {
        let text = text.trimmed.lowercased()
        let number = text.prefix { $0.isNumber || $0 == "." }
        var unit = text[number.endIndex...].trimmed[...]
        var factor = 1.0
        if let power = ["k", "m", "g", "t"].firstIndex(of: unit.prefix(1)) {
            factor = (0...power).reduce(1) { factor, _ in factor * base }
            unit = unit.dropFirst()
        }
        guard ["", "b", "i", "ib", "bps"].contains(unit),
            let value = Double(number).map({ $0 * factor }),
            (1..<1e18).contains(value)
        else { return nil }
        self.init(value)
    }
}

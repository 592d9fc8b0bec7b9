extension Double {
    /// The number with exactly `places` decimals.
    package func formatted(places: Int) -> String {
        let scale = (0..<places).reduce(1.0) { scale, _ in scale * 10 }
        guard let scaled = Int(exactly: (magnitude * scale).rounded()) else { return description }
        let digits = String(scaled).padded(toLength: places + 1, onLeftWith: "0")
        let sign = self < 0 && scaled != 0 ? "-" : ""
        return sign + digits.dropLast(places) + (places > 0 ? "." + digits.suffix(places) : "")
    }

    /// The number with at most `places` decimals, and no zeros at their end.
    package func formatted(upTo places: Int) -> String {
        var text = formatted(places: places)
        guard text.contains("."), !text.contains("e") else { return text }
        while text.last == "0" { text.removeLast() }
        return text.last == "." ? String(text.dropLast()) : text
    }
}

extension StringProtocol {
    /// The text without white space at its ends.
    package var trimmed: String {
        var text = drop(while: \.isWhitespace)
        while text.last?.isWhitespace == true { text = text.dropLast() }
        return String(text)
    }

    package func padded(toLength length: Int, onLeftWith filler: Character) -> String {
        String(repeating: filler, count: Swift.max(length - count, 0)) + self
    }

    package func padded(toLength length: Int) -> String {
        String(self) + String(repeating: " ", count: Swift.max(length - count, 0))
    }
}

/// The text in an array of characters that is part of a C structure.
package func fieldText(_ field: some BitwiseCopyable) -> String {
    withUnsafeBytes(of: field) { String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self) }
}

extension Duration {
    package var seconds: Double { self / .seconds(1) }
}

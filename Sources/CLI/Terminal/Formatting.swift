import Halation

extension String {
    /// The text without control characters, which in a file's name could take over the terminal.
    var printable: String {
        String(
            String.UnicodeScalarView(
                unicodeScalars.map { $0.properties.generalCategory == .control ? "\u{FFFD}" : $0 }))
    }
}

extension Int {
    /// Such as `1 frame` or `2 frames`.
    func counting(_ noun: String) -> String { "\(self) \(noun)\(self == 1 ? "" : "s")" }
}

extension Rational {
    var asFrameRate: String { "\(doubleValue.formatted(upTo: 3)) fps" }
}

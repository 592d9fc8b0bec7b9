import Halation

extension String {
    /// The text without control characters, which in a file's name could take over the terminal.
    var printable: String {
        String(
            String.UnicodeScalarView(
                unicodeScalars.map { $0.properties.generalCategory == .control ? "\u{FFFD}" : $0 }))
    }

    /// The text as one word of a shell, which expands nothing in it. This goes by scalars, since a
    /// quote with an accent on it is another character to Swift but not to the shell.
    var shellQuoted: String {
        "'" + unicodeScalars.map { $0 == "'" ? #"'\''"# : String($0) }.joined() + "'"
    }
}

extension Int {
    /// Such as `1 frame` or `2 frames`.
    func counting(_ noun: String) -> String { "\(self) \(noun)\(self == 1 ? "" : "s")" }
}

extension Rational {
    var asFrameRate: String { "\(doubleValue.formatted(upTo: 3)) fps" }
}

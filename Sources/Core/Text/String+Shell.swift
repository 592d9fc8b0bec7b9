extension String {
    /// The text as one word of a shell, which expands nothing in it. This goes by scalars, since a
    /// quote with an accent on it is another character to Swift but not to the shell.
    package var shellQuoted: String {
        "'" + unicodeScalars.map { $0 == "'" ? #"'\''"# : String($0) }.joined() + "'"
    }
}

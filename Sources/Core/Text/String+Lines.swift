extension String {
    /// Its lines without their ends, which may be LF, CR LF or CR. An end is always followed by a
    /// line, if only an empty one. They are found one at a time, since a table can have millions.
    package var lines: some Sequence<Substring> {
        sequence(state: Optional(self[...].utf8)) { rest -> Substring? in
            guard let text = rest else { return nil }
            let line = text.prefix { $0 != UInt8(ascii: "\n") && $0 != UInt8(ascii: "\r") }
            let end = text[line.endIndex...]
            rest = end.isEmpty ? nil : end.dropFirst(end.starts(with: "\r\n".utf8) ? 2 : 1)
            return Substring(line)
        }
    }
}

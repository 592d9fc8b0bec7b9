extension Collection<UInt8> {
    /// The number that up to seven bytes spell, with the highest first.
    package var bigEndian: Int { reduce(0) { $0 &<< 8 | Int($1) } }
    package var littleEndian: Int { reversed().bigEndian }

    /// Whether these bytes have some ASCII text at an offset.
    package func has(_ text: String, at offset: Int = 0) -> Bool {
        dropFirst(offset).starts(with: text.utf8)
    }
}

import Glibc

// A file's name is any bytes, and old archives have many that are not UTF-8. In the text of such a
// name, each byte above ASCII stands as a character of its own from the last private use area.
extension String {
    private static let escapes: ClosedRange<UInt32> = 0x10FE80...0x10FEFF

    /// The text of a name or a path that the system has given.
    package init(systemPath start: UnsafePointer<CChar>) {
        let bytes = UnsafeRawBufferPointer(start: start, count: strlen(start))
        let names = bytes.split(separator: UInt8(ascii: "/"), omittingEmptySubsequences: false)
        self = names.map { name in
            let scalars = name.lazy.compactMap {
                Unicode.Scalar($0 < 0x80 ? UInt32($0) : 0x10FE00 + UInt32($0))
            }
            return String(validating: name, as: UTF8.self) ?? String(UnicodeScalarView(scalars))
        }.joined(separator: "/")
    }

    /// The path as system calls take it.
    package var systemPath: [CChar] {
        unicodeScalars.flatMap { scalar in
            Self.escapes.contains(scalar.value) ? [UInt8(scalar.value & 0xFF)] : Array(scalar.utf8)
        }.map(CChar.init(bitPattern:)) + [0]
    }
}

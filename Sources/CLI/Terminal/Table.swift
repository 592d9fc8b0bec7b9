import Halation

/// Rows of text in aligned columns. The last column wraps.
struct Table {
    private let rows: [[String]]
    private let indent: Int

    private static let width = 100

    init(_ rows: [[String]], indent: Int = 0) {
        self.rows = rows.map { $0.map(\.printable) }
        self.indent = indent
    }

    var text: String {
        let widths = (0..<max((rows.first?.count ?? 0) - 1, 0)).map { column in
            rows.map { $0[column].count + 2 }.max() ?? 0
        }
        return rows.map { row in
            let start =
                "".padded(toLength: indent)
                + zip(row, widths).map { $0.padded(toLength: $1) }.joined()
            let lines = Self.wrapped(row.last ?? "", to: max(Self.width - start.count, 30))
            let text = start + lines.joined(separator: "\n" + "".padded(toLength: start.count))
            return String(text.dropLast(text.reversed().prefix { $0 == " " }.count))
        }.joined(separator: "\n")
    }

    private static func wrapped(_ text: String, to width: Int) -> [String] {
        text.split(separator: " ").reduce(into: []) { lines, word in
            if let last = lines.last, last.count + word.count < width {
                lines[lines.count - 1] += " " + word
            } else {
                lines.append(String(word))
            }
        }
    }
}

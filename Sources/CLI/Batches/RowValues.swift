import FoundationEssentials
import Halation
import HalationJSON

/// Puts a row's values in place of each `{{column}}`. A value is text, and nothing is read into it.
struct RowValues {
    private let values: [String: String]
    private var isHeader = false

    init(values: [String: String]) {
        self.values = values
    }

    /// Stands for any row that has all these columns.
    init(columns: Set<String>) {
        values = Dictionary(uniqueKeysWithValues: columns.map { ($0, "x") })
        isHeader = true
    }

    /// The columns that a text names.
    static func columns(in text: String) -> [String] {
        pieces(of: text).compactMap(\.column)
    }

    private static func pieces(of text: String) -> [(column: String?, text: Substring)] {
        var (pieces, rest) = ([(column: String?, text: Substring)](), text[...])
        while let close = rest.firstRange(of: "}}") {
            guard let open = rest[..<close.lowerBound].ranges(of: "{{").last else {
                pieces.append((nil, rest[..<close.upperBound]))
                rest = rest[close.upperBound...]
                continue
            }
            pieces.append((nil, rest[..<open.lowerBound]))
            pieces.append((rest[open.upperBound..<close.lowerBound].trimmed, ""))
            rest = rest[close.upperBound...]
        }
        return pieces + [(nil, rest)]
    }

    private func filling(
        _ text: String, through change: (String) throws -> String = { $0 }
    ) throws -> String {
        try Self.pieces(of: text).map { column, text in
            guard let column else { return String(text) }
            if let value = values[column] { return try change(value) }
            let alike = values.filter { $0.key.lowercased() == column.lowercased() }
            if alike.count == 1, let value = alike.first?.value { return try change(value) }
            throw HalationError(
                .invalidValue,
                isHeader
                    ? "it has no column \(column.quoted).\(column.suggestion(among: values.keys.sorted()))"
                    : "it has no value in the column \(column.quoted)")
        }.joined()
    }

    /// A timeline with its strings filled in. `key` is that of the value, or of the list that it is in.
    func filling(_ json: JSON, key: String = "") throws -> JSON {
        switch json {
        case .array(let items):
            return .array(try items.map { try filling($0, key: key) })
        case .object(let members):
            return .object(
                try members.map {
                    JSON.Member(key: $0.key, value: try filling($0.value, key: $0.key))
                })
        case .string(let text) where ["effects", "audioEffects", "transition"].contains(key):
            return .string(try filling(text, through: Self.checkingParameter))
        case .string(let text):
            return .string(try filling(text))
        default:
            return json
        }
    }

    /// In an effect's short form, these signs would start another parameter.
    private static func checkingParameter(_ value: String) throws -> String {
        guard value.unicodeScalars.contains(where: ",:=".unicodeScalars.contains) else {
            return value
        }
        throw HalationError(
            .invalidValue,
            "\(value.quoted) cannot stand in an effect's short form. Write the effect with \"name\" and \"params\"."
        )
    }

    /// A path in which no value adds a folder or leaves one.
    func filling(path: String) throws -> String {
        try path.split(separator: "/", omittingEmptySubsequences: false).map { part in
            guard !Self.columns(in: String(part)).isEmpty else { return String(part) }
            let name = try filling(String(part)) { value in
                let safe = value.unicodeScalars.map {
                    $0 == "/" || $0.properties.generalCategory == .control ? "_" : $0
                }
                return String(String.UnicodeScalarView(safe))
            }
            guard !name.isEmpty, name != "-", name.utf8.first != 46 || part.hasPrefix("."),
                name != "..", name.utf8.count <= 255
            else {
                throw HalationError(
                    .invalidValue,
                    "\(String(name.prefix(60)).quoted) cannot be the name of an output, which has 1 to 255 bytes and no dot at its start"
                )
            }
            return name
        }.joined(separator: "/")
    }
}

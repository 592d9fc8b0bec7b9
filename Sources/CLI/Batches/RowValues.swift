import FoundationEssentials
import Halation
import HalationJSON

/// Puts a row's values in place of each `{{column}}`. A value is plain text: it is
/// never parsed, nor searched for placeholders.
struct RowValues {
    let values: [String: String]

    /// The columns that a text names.
    static func columns(in text: String) -> [String] {
        pieces(of: text).compactMap(\.column)
    }

    /// The columns that a timeline's strings name.
    static func columns(in json: JSON) -> [String] {
        switch json {
        case .array(let items): items.flatMap { columns(in: $0) }
        case .object(let members): members.flatMap { columns(in: $0.value) }
        case .string(let text): columns(in: text)
        default: []
        }
    }

    /// The column that a placeholder means: that of its name, or else the only one that has it in
    /// another letter case.
    static func column(_ name: String, among columns: some Collection<String>) -> String? {
        if columns.contains(name) { return name }
        let alike = columns.filter { $0.lowercased() == name.lowercased() }
        return alike.count == 1 ? alike.first : nil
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

    private func value(of column: String) throws -> String {
        guard let key = Self.column(column, among: values.keys), let value = values[key] else {
            throw HalationError(.invalidValue, "it has no value in the column \(column.quoted)")
        }
        return value
    }

    private func filling(
        _ text: String, through change: (String) throws -> String = { $0 }
    ) throws -> String {
        try Self.pieces(of: text).map { column, text in
            try column.map { try change(value(of: $0)) } ?? String(text)
        }.joined()
    }

    /// A timeline with its strings filled in. `key` is that of the value, or of the list that it is
    /// in.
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
            "\(value.quoted) cannot stand in an effect's short form. "
                + "Write the effect with \"name\" and \"params\"."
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
            guard !name.isEmpty, name != "-",
                name.unicodeScalars.first != "." || part.hasPrefix("."),
                name != "..", name.utf8.count <= 255
            else {
                let empty = try Self.columns(in: String(part)).first { try value(of: $0).isEmpty }
                throw HalationError(
                    .invalidValue,
                    (empty.map { "the column \($0.quoted) is empty, and " } ?? "")
                        + "\(String(name.prefix(60)).quoted) cannot be the name of an output, "
                        + "which has 1 to 255 bytes and no dot at its start"
                )
            }
            return name
        }.joined(separator: "/")
    }
}

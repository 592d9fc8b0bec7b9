import FoundationEssentials
import Halation
import HalationJSON
import HalationText

/// The rows of a CSV, JSON or JSON Lines file.
struct DataTable {
    struct Row {
        /// As a spreadsheet numbers it, or in JSON from 1.
        let number: Int
        let values: [String: String]
        /// Why it cannot be used, if it cannot.
        var fault: String?
    }

    let rows: [Row]

    init(_ url: URL, encoding: String?) throws {
        let file = try InputFile(url, limit: 64 << 20)
        rows = try locating(file: url.displayPath) {
            let ending = url.pathExtension.lowercased()
            guard !["xlsx", "xls", "ods", "numbers"].contains(ending) else {
                throw HalationError(.unsupportedMedia, "it is a workbook. Save its sheet as CSV.")
            }
            let text = try String(
                text: file.wholeContents(), encoding: encoding, setting: Option.dataEncoding.flag)
            let rows =
                switch ending {
                case "json": try Self.rows(ofJSON: text)
                case "jsonl", "ndjson": try Self.rows(ofLines: text)
                default: try Self.rows(ofCSV: text)
                }
            guard !rows.isEmpty else { throw HalationError(.invalidValue, "it has no rows") }
            return rows
        }
    }

    private static func rows(ofJSON text: String) throws -> [Row] {
        guard case .array(let items) = try JSON(parsing: text) else {
            throw HalationError(.invalidValue, "it must be a list, with an object for each row")
        }
        return items.enumerated().map { Row(number: $0 + 1, $1) }
    }

    private static func rows(ofLines text: String) throws -> [Row] {
        let lines = text.split(omittingEmptySubsequences: false) {
            ["\n", "\r\n", "\r"].contains($0)
        }
        return lines.enumerated().filter { !$1.trimmed.isEmpty }.map { index, line in
            do {
                return Row(number: index + 1, try JSON(parsing: String(line)))
            } catch {
                return Row(
                    number: index + 1, values: [:], fault: (error as? HalationError)?.message)
            }
        }
    }

    private static func rows(ofCSV text: String) throws -> [Row] {
        let records = try CSVReader.records(in: text).enumerated()
            .filter { $1.contains { !$0.trimmed.isEmpty } }
        guard let names = records.first?.element.map(\.trimmed) else { return [] }
        var seen: Set<String> = []
        if let twice = names.first(where: { !$0.isEmpty && !seen.insert($0).inserted }) {
            throw HalationError(.invalidValue, "two columns are named \(twice.quoted)")
        }
        return records.dropFirst().map { index, fields in
            let isLong = fields.dropFirst(names.count).contains { !$0.isEmpty }
            return Row(
                number: index + 1, values: Dictionary(zip(names, fields)) { $1 },
                fault: isLong
                    ? "it has more values than there are columns. "
                        + "Put quotes around a value that holds a comma."
                    : nil)
        }
    }
}

extension DataTable.Row {
    fileprivate init(number: Int, _ json: JSON) {
        guard case .object(let members) = json else {
            self.init(number: number, values: [:], fault: "it must be an object")
            return
        }
        let pairs = members.map { member -> (String, String) in
            switch member.value {
            case .string(let text): (member.key, text)
            case .null: (member.key, "")
            case let other: (member.key, other.text(isPretty: false))
            }
        }
        self.init(number: number, values: Dictionary(pairs) { $1 })
    }
}

import CHalationCSV
import Halation

/// Reads CSV through libcsv.
final class CSVReader {
    private var records: [[String]] = [[]]

    private static func at(_ context: UnsafeRawPointer?) -> CSVReader? {
        context.map { Unmanaged<CSVReader>.fromOpaque($0).takeUnretainedValue() }
    }

    /// Spreadsheets part their values by commas, semicolons or tabs, as the first line shows.
    static func records(in text: String) throws -> [[String]] {
        var bytes = Array(text.replacing("\r\n", with: "\n").utf8)[...]
        let header = bytes.drop { $0 == 10 }.prefix { $0 != 10 && $0 != 13 }
        let unquoted = header.split(separator: 34, omittingEmptySubsequences: false).enumerated()
            .filter { $0.offset % 2 == 0 }.flatMap(\.element)
        // Excel also takes a first line such as `sep=;`.
        let stated = header.count == 5 && header.starts(with: "sep=".utf8) ? header.last : nil
        if stated != nil { bytes = bytes.dropFirst(6) }
        let delimiter = stated ?? "\t;,".utf8.first(where: unquoted.contains) ?? 44

        var parser = csv_parser()
        let reader = CSVReader()
        csv_init(&parser, UInt8(CSV_REPALL_NL))
        defer { csv_free(&parser) }
        csv_set_delim(&parser, delimiter)
        let field:
            @convention(c) (UnsafeMutableRawPointer?, Int, UnsafeMutableRawPointer?) -> Void = {
                guard let reader = CSVReader.at($2) else { return }
                let value = String(
                    decoding: UnsafeRawBufferPointer(start: $0, count: $1), as: UTF8.self)
                reader.records[reader.records.count - 1].append(value)
            }
        let end: @convention(c) (Int32, UnsafeMutableRawPointer?) -> Void = {
            CSVReader.at($1)?.records.append([])
        }
        let context = Unmanaged.passUnretained(reader).toOpaque()
        let count = bytes.withUnsafeBytes {
            csv_parse(&parser, $0.baseAddress, $0.count, field, end, context)
        }
        // A stray quote within a value is text, but one that is never closed swallows rows.
        csv_set_opts(&parser, UInt8(CSV_STRICT | CSV_STRICT_FINI))
        guard count == bytes.count, csv_fini(&parser, field, end, context) == 0 else {
            throw HalationError(.syntax, "a quote in row \(reader.records.count) is never closed")
        }
        return reader.records
    }
}

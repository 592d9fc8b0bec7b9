import CHalationCSV
import Halation

/// Reads CSV through libcsv.
final class CSVReader {
    private var records: [[String]] = [[]]

    private static func at(_ context: UnsafeRawPointer?) -> CSVReader? {
        context.map { Unmanaged<CSVReader>.fromOpaque($0).takeUnretainedValue() }
    }

    /// Spreadsheets separate values by commas, semicolons or tabs, as the first line shows. Excel
    /// also takes a first line such as `sep=;`, which is then removed.
    private static func takeDelimiter(from bytes: inout ArraySlice<UInt8>) -> UInt8 {
        let lineBreaks = Array("\r\n".utf8)
        let header = bytes.drop(while: lineBreaks.contains).prefix { !lineBreaks.contains($0) }
        if header.count == 5, header.starts(with: "sep=".utf8), let stated = header.last {
            bytes = bytes[header.endIndex...].dropFirst()
            return stated
        }
        let unquoted = header.split(separator: UInt8(ascii: "\""), omittingEmptySubsequences: false)
            .enumerated().filter { $0.offset % 2 == 0 }.flatMap(\.element)
        return "\t;,".utf8.first(where: unquoted.contains) ?? UInt8(ascii: ",")
    }

    static func records(in text: String) throws -> [[String]] {
        var bytes = Array(text.replacing("\r\n", with: "\n").utf8)[...]
        let delimiter = takeDelimiter(from: &bytes)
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

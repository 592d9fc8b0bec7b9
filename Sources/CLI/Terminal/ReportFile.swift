import FoundationEssentials
import Halation
import HalationJSON

/// Where `--report` goes: to a file, to standard output, or nowhere.
struct ReportFile: Sendable {
    private let arguments: Arguments
    private let console: Console

    init(_ arguments: Arguments, console: Console) {
        self.arguments = arguments
        self.console = console
    }

    /// Says before the work, rather than after it, that the report cannot be written.
    func check() throws {
        guard try arguments[.report] != "-" || !arguments.all(.output, { $0 }).contains("-") else {
            throw HalationError(.usage, "the report and the film cannot both be standard output")
        }
        _ = try open()
    }

    func write(_ report: JSON) throws {
        if arguments[.report] == "-" { console.print(report.text()) }
        try open()?.write(report.text() + "\n")
    }

    /// It replaces an earlier report and nothing else, since after a failure it is not known which
    /// files are inputs.
    private func open() throws -> TextOutput? {
        guard let url = arguments.url(.report), arguments[.report] != "-" else { return nil }
        guard
            try !arguments.all(.output, { URL(typed: $0).standardized }).contains(url.standardized)
        else {
            throw HalationError(.usage, "the report and the output must be two files")
        }
        let file = try TextOutput(url, replaces: true)
        if !file.isStream, url.exists {
            let text = try? InputFile.text(at: url, limit: 256 << 20)
            guard text?.isEmpty == true || text?.contains("\"stageSeconds\"") == true else {
                throw HalationError(
                    .outputExists, "it is not a report, and so is not replaced by one",
                    file: url.displayPath)
            }
        }
        return file
    }
}

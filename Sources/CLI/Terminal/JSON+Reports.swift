import FoundationEssentials
import Halation
import HalationJSON

extension JSON {
    /// The report of one run, with that of each of its outputs if it has several.
    init(_ reports: [ExportReport], of outputs: [URL], endedBy error: (any Error)? = nil) {
        let whole = ExportReport(summing: reports)
        let each = zip(outputs, reports).map { output, report in
            let ended = report.status == .done ? nil : error.map(report.ended)
            return JSON(["output": output.outputName]) + (ended ?? report).object
        }
        self =
            (error.map(whole.ended) ?? whole).object
            + JSON(["outputs": each.count > 1 ? each : nil])
    }
}

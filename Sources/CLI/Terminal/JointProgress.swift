import FoundationEssentials
import Halation
import HalationJSON

/// The progress of several outputs as one.
final class JointProgress: Sendable {
    private let latest: Guarded<[ExportProgress]>

    init(count: Int) {
        latest = Guarded(
            Array(repeating: ExportProgress(frame: 0, report: ExportReport()), count: count))
    }

    var reports: [ExportReport] { latest.current.map(\.report) }

    func adding(_ progress: ExportProgress, of output: Int) -> ExportProgress {
        latest.withLock { latest in
            latest[output] = progress
            return ExportProgress(
                frame: latest.reduce(0) { $0 + $1.frame },
                report: ExportReport(summing: latest.map(\.report)))
        }
    }
}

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

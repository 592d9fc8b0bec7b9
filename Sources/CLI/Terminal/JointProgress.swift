import Halation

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

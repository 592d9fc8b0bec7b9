/// How far an export has come.
public struct ExportProgress: Hashable, Sendable {
    /// How many of the export's frames are done.
    public let frame: Int
    /// The report so far.
    public let report: ExportReport

    package init(frame: Int, report: ExportReport) {
        (self.frame, self.report) = (frame, report)
    }

    /// The fraction that is done, from 0 to 1.
    public var fraction: Double { Double(frame) / Double(max(report.frames, 1)) }

    /// About how long the rest will take, once a frame is done.
    public var secondsLeft: Double? {
        guard frame < report.frames else { return 0 }
        return fractionOfWork > 0 ? report.seconds * max(1 / fractionOfWork - 1, 0) : nil
    }

    /// The fraction of the work that is done. Reusing a frame takes about a fiftieth as long as
    /// rendering it.
    private var fractionOfWork: Double {
        let saved =
            0.98
            * SIMD2(Double(report.framesCached + report.framesCopied), Double(report.framesToReuse))
        return (Double(frame) - saved.x) / (Double(max(report.frames, 1)) - saved.y)
    }
}

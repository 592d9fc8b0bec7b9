import FoundationEssentials
import Halation
import HalationJSON

/// Checks all of a batch's rows, and then renders those that are not done. One that fails does not
/// stop the rest.
final class BatchRun {
    private enum State {
        case waiting(frames: Int)
        /// With its report, which may be that of an earlier run.
        case done(JSON)
        case failed(HalationError)
    }

    private let batch: Batch
    private let engine: CompositionEngine
    private let display: ProgressDisplay
    /// By the rows' places in the batch. A shard has only its own.
    private var states: [Int: State] = [:]
    /// The row that writes each file, by its path in lower case, since some disks ignore case.
    private var writers: [String: Int] = [:]
    /// One output in each folder, for tidying up there at the end.
    private var outputByFolder: [String: URL] = [:]
    private var shownWarnings: Set<HalationError> = []
    /// Each of those once, at the first row that had it.
    private var placedWarnings: [HalationError] = []
    private var total = ExportReport()

    init(_ batch: Batch, engine: CompositionEngine, display: ProgressDisplay) {
        (self.batch, self.engine, self.display) = (batch, engine, display)
    }

    /// The rows that are yet to be rendered, with their frames.
    var waiting: [(index: Int, frames: Int)] {
        batch.rows.indices.compactMap {
            if case .waiting(let frames) = states[$0] { ($0, frames) } else { nil }
        }
    }

    /// Finds which rows are done or waiting, and reports each that cannot be rendered.
    func check(shard: Shard?) async throws {
        batch.warnings.forEach(display.warn)
        var inputs = Set([batch.table.flatMap(FileIdentity.init)].compactMap(\.self))
        var existing: [(Int, URL)] = []
        for (index, row) in batch.rows.enumerated() {
            let isOwn = shard.map { index % $0.count == $0.number - 1 } ?? true
            try await attempt(index, reportsFailure: isOwn) {
                let (renditions, receipt) = try await prepare(row)
                inputs.formUnion(
                    renditions.flatMap(\.composition.inputs).compactMap(FileIdentity.init))
                try claim(renditions.map(\.output), for: index)
                guard isOwn else { return nil }
                if let report = receipt.report { return .done(report) }
                existing += renditions.map(\.output).filter(\.exists).map { (index, $0) }
                let checked = try await engine.check(renditions)
                show(checked.warnings, in: row)
                return .waiting(frames: checked.frames)
            }
        }
        for (index, output) in existing where FileIdentity(output).map(inputs.contains) == true {
            guard case .waiting = states[index] else { continue }
            try await attempt(index) {
                throw HalationError(
                    .outputExists, "it is an input of the batch, and is never replaced",
                    file: output.displayPath)
            }
        }
    }

    private func claim(_ outputs: [URL], for index: Int) throws {
        for output in outputs {
            let path = output.standardized.path.lowercased()
            if let other = writers[path], other != index {
                throw HalationError(
                    .outputExists, "\(batch.rows[other].name) writes this file too",
                    file: output.displayPath)
            }
            writers[path] = index
            outputByFolder[output.deletingLastPathComponent().path] = output
        }
    }

    func render() async throws {
        let (start, rows) = (ContinuousClock.now, waiting)
        let (all, display) = (rows.reduce(0) { $0 + $1.frames }, display)
        var before = 0
        defer { total.seconds = (.now - start).seconds }
        for (index, frames) in rows {
            try await attempt(index) { [before] in
                let (renditions, receipt) = try await prepare(batch.rows[index])
                if let report = receipt.report { return .done(report) }
                let report = try await receipt.signing {
                    try await export(renditions, of: batch.rows[index]) { frame in
                        display.show(frame: before + frame, of: all, after: (.now - start).seconds)
                    }
                }
                return .done(report)
            }
            before += frames
        }
        display.show(frame: all, of: all, after: (.now - start).seconds, isLast: true)
        await engine.tidyUp(beside: Array(outputByFolder.values))
    }

    private func prepare(_ row: Batch.Row) async throws -> ([Rendition], Receipt) {
        var renditions = try await batch.renditions(of: row)
        let receipt = try engine.receipt(for: renditions)
        for index in renditions.indices where receipt.wasCutShort {
            renditions[index].settings.replaces = true
        }
        return (renditions, receipt)
    }

    private func export(
        _ renditions: [Rendition], of row: Batch.Row, progress: @escaping @Sendable (Int) -> Void
    ) async throws -> JSON {
        Allocator.prepare(for: renditions[0].composition)
        let joint = JointProgress(count: renditions.count)
        let reports = try await engine.export(renditions) {
            progress(joint.adding($1, of: $0).frame)
        }
        let sum = ExportReport(summing: reports)
        show(sum.warnings, in: row)
        total = total.frames == 0 ? sum : ExportReport(summing: [total, sum])
        // The rows' reports have them, and each sum would go through them all again.
        total.warnings = []
        return JSON(["output": renditions[0].output.outputName])
            + JSON(reports, of: renditions.map(\.output))
    }

    /// A warning that rows have in common is shown for the first alone. Each row's report has it.
    private func show(_ warnings: [HalationError], in row: Batch.Row) {
        for warning in warnings where shownWarnings.insert(warning).inserted {
            let placed = batch.placing(warning, in: row)
            placedWarnings.append(placed)
            display.warn(placed)
        }
    }

    /// Records what becomes of a row. Only a cancellation or an unknown error is thrown on.
    private func attempt(
        _ index: Int, reportsFailure: Bool = true, _ work: () async throws -> State?
    ) async throws {
        try Task.checkCancellation()
        do {
            states[index] = try await work()
        } catch let error as HalationError {
            guard reportsFailure else { return }
            let placed = batch.placing(error, in: batch.rows[index])
            states[index] = .failed(placed)
            display.fail(placed)
        }
    }

    /// The error that the batch ends with, if any of its rows has failed.
    var failure: HalationError? {
        let errors = batch.rows.indices.compactMap {
            if case .failed(let error) = states[$0] { error } else { nil }
        }
        return errors.first.map {
            HalationError($0.code, "\(errors.count) of \(states.count.counting("film")) failed")
        }
    }

    var doneCount: Int { states.values.count { if case .done = $0 { true } else { false } } }

    /// What this run has rendered, and each row's own report.
    func report(endedBy error: (any Error)?) -> JSON {
        let rows = batch.rows.enumerated().compactMap { index, row -> JSON? in
            let report: JSON? =
                switch states[index] {
                case .done(let report): report
                case .failed(let error): ExportReport().ended(by: error).object
                case .waiting: ExportReport().ended(by: CancellationError()).object
                case nil: nil
                }
            return report.map { JSON(["row": row.data.number]) + $0 }
        }
        var whole = total
        (whole.status, whole.warnings) = (.done, batch.warnings + placedWarnings)
        return (error.map(whole.ended) ?? whole).object + JSON(["rows": rows])
    }
}

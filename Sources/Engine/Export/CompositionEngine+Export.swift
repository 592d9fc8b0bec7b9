import FoundationEssentials

extension CompositionEngine {
    /// Renders a film to a file, which appears whole or not at all.
    ///
    /// `progress` is called at the start and after each frame, from one of the engine's threads.
    @discardableResult
    public func export(
        _ composition: Composition, to output: URL, settings: ExportSettings = ExportSettings(),
        progress: @escaping @Sendable (ExportProgress) -> Void = { _ in }
    ) async throws -> ExportReport {
        try await onDedicatedThread("export") { [workshop] group in
            try Export(composition, to: output, settings: settings, workshop: workshop)
                .run(in: group, progress: progress)
        }
    }

    /// An export as a sequence of its progress. The last element holds the finished report, and
    /// dropping the sequence cancels the export.
    public nonisolated func exporting(
        _ composition: Composition, to output: URL, settings: ExportSettings = ExportSettings()
    ) -> AsyncThrowingStream<ExportProgress, any Error> {
        AsyncThrowingStream(bufferingPolicy: .bufferingNewest(1)) { continuation in
            let task = Task {
                do {
                    try await export(composition, to: output, settings: settings) {
                        continuation.yield($0)
                    }
                    continuation.finish()
                } catch {
                    continuation.finish(throwing: error)
                }
            }
            continuation.onTermination = { _ in task.cancel() }
        }
    }

    /// What an export would do, once all that can be checked without rendering has been.
    public func outline(
        _ composition: Composition, to output: URL, settings: ExportSettings = ExportSettings()
    ) async throws -> ExportOutline {
        try await onDedicatedThread("outline") { [workshop] _ in
            try ExportOutline(
                Export(composition, to: output, settings: settings, workshop: workshop))
        }
    }
}

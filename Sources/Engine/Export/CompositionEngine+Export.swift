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
        try await onDedicatedThread("outline") { [workshop] group in
            try ExportOutline(
                Export(composition, to: output, settings: settings, workshop: workshop), in: group)
        }
    }

    /// How many segments and frames an export has for shards, and none if the cache has them all.
    /// All is checked that can be without the devices of the shards' machines.
    package func workForShards(
        _ composition: Composition, to output: URL, settings: ExportSettings
    ) async throws -> (segments: Int, frames: Int) {
        try await onDedicatedThread("outline") { [workshop] group in
            let export = try Export(composition, to: output, settings: settings, workshop: workshop)
            try export.checkShards()
            do {
                let pieces = try PicturePlan.make(for: export, in: group)?.pieces ?? []
                guard pieces.contains(where: \.needsRendering) else { return (0, 0) }
                let counts = pieces.filter { $0.copy == nil }.map(\.frames.count)
                return (counts.count, counts.reduce(0, +))
            } catch let error as HalationError
                where [.deviceUnavailable, .encoderUnavailable].contains(error.code)
            {
                return (export.segments.count, export.frames.count)
            }
        }
    }
}

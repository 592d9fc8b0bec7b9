import FoundationEssentials
import HalationCache

extension CompositionEngine {
    /// Renders a film to a file, which appears whole or not at all.
    ///
    /// `progress` is called at the start and after each frame, from one of the engine's threads.
    @discardableResult
    public func export(
        _ composition: Composition, to output: URL, settings: ExportSettings = ExportSettings(),
        progress: @escaping @Sendable (ExportProgress) -> Void = { _ in }
    ) async throws -> ExportReport {
        let rendition = Rendition(composition, to: output, settings: settings)
        return try await export([rendition]) { progress($1) }[0]
    }

    /// Renders several outputs side by side, and decodes what they share once. Each is as its own
    /// export would be. All are checked first, and the first to fail stops the rest.
    ///
    /// `progress` is also told which of them it is about.
    @discardableResult
    public func export(
        _ renditions: [Rendition],
        progress: @escaping @Sendable (Int, ExportProgress) -> Void = { _, _ in }
    ) async throws -> [ExportReport] {
        try await onDedicatedThread("export") { [resources] group in
            try ExportGroup(renditions, resources: resources).run(in: group, progress: progress)
        }
    }

    /// Refuses whatever can be without a device or an encoder, and counts some outputs' frames.
    @discardableResult
    package func check(_ renditions: [Rendition]) throws -> (frames: Int, warnings: [HalationError])
    {
        let group = try ExportGroup(renditions, resources: resources)
        return (group.frameCount, group.warnings)
    }

    /// Clears away what the exports of a batch have left for its end.
    package func tidyUp(beside outputs: [URL]) {
        outputs.forEach(OutputFile.removeLeftovers)
        resources.store.trim()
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
        try await onDedicatedThread("outline") { [resources] group in
            let warnings = WarningLog(isStrict: settings.isStrict)
            var planner = try ExportPlanner(
                Rendition(composition, to: output, settings: settings),
                resources: resources.exporting(isStrict: settings.isStrict), warnings: warnings,
                group: group)
            if settings.shard != nil { try planner.request.checkShards() }
            let (plan, tools) = try planner.plan(commits: false)
            return try ExportOutline(plan, tools: tools, warnings: warnings, group: group)
        }
    }

    /// How many segments and frames some exports have for shards: none if the cache has them all.
    /// All is checked that can be without the devices of the shards' machines.
    package func workForShards(
        _ renditions: [Rendition]
    ) async throws -> (segments: Int, frames: Int) {
        try await onDedicatedThread("outline") { [resources] group in
            try ExportGroup(renditions, resources: resources).workForShards(in: group)
        }
    }
}

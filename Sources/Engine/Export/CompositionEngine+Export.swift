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
        try await onDedicatedThread("export") { [resources] group in
            let (start, metrics) = (ContinuousClock.now, JobMetrics(isStrict: settings.isStrict))
            var planner = try ExportPlanner(
                composition, to: output, settings: settings, resources: resources,
                warnings: metrics.warnings, group: group)
            // By then the export has let go of its segments.
            defer { if planner.request.usesCache { resources.store.trim() } }
            var setback: Setback?
            while true {
                let (plan, tools) = try planner.plan(after: setback, commits: true)
                let run = ExportRun(plan: plan, tools: tools, metrics: metrics, start: start)
                switch try run.run(in: group, progress: progress) {
                case .done(let report): return report
                // Two encoders' streams do not join, so the whole film is done again.
                case .givenUp(let cause): setback = cause
                }
            }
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
        try await onDedicatedThread("outline") { [resources] group in
            let warnings = WarningLog(isStrict: settings.isStrict)
            var planner = try ExportPlanner(
                composition, to: output, settings: settings, resources: resources,
                warnings: warnings,
                group: group)
            let (plan, tools) = try planner.plan(commits: false)
            return try ExportOutline(plan, tools: tools, warnings: warnings, group: group)
        }
    }

    /// How many segments and frames an export has for shards, and none if the cache has them all.
    /// All is checked that can be without the devices of the shards' machines.
    package func workForShards(
        _ composition: Composition, to output: URL, settings: ExportSettings
    ) async throws -> (segments: Int, frames: Int) {
        try await onDedicatedThread("outline") { [resources] group in
            var planner = try ExportPlanner(
                composition, to: output, settings: settings, resources: resources,
                warnings: WarningLog(isStrict: settings.isStrict), group: group)
            try planner.request.checkShards()
            do {
                let pieces = try planner.plan(commits: true).plan.picture?.pieces ?? []
                guard pieces.contains(where: \.needsRendering) else { return (0, 0) }
                let counts = pieces.filter { $0.copy == nil }.map(\.frames.count)
                return (counts.count, counts.reduce(0, +))
            } catch let error as HalationError
                where [.deviceUnavailable, .encoderUnavailable].contains(error.code)
            {
                return (planner.request.segments.count, planner.request.frames.count)
            }
        }
    }
}

extension ExportPlanner {
    fileprivate init(
        _ composition: Composition, to output: URL, settings: ExportSettings,
        resources: EngineResources, warnings: WarningLog, group: ThreadGroup
    ) throws {
        let request = try ExportRequest(
            composition, to: output, settings: settings,
            hasCache: resources.settings.cacheFolder != nil, warnings: warnings)
        try self.init(request, resources: resources, warnings: warnings, group: group)
    }
}

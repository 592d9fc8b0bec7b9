import FoundationEssentials

/// The exports of one or more outputs, which run side by side.
struct ExportGroup: Sendable {
    private let renditions: [Rendition]
    /// Nil for an output that a shard leaves to the join, as it does sound alone.
    private let requests: [ExportRequest?]
    private let resources: EngineResources
    /// Those that are known before anything is decoded.
    let warnings: [HalationError]

    /// Throws if any of them is refused.
    init(_ renditions: [Rendition], resources: EngineResources) throws {
        self.renditions = try renditions.settled()
        self.resources = resources.exporting(
            isStrict: renditions.contains(where: \.settings.isStrict))
        let logs = self.renditions.map { WarningLog(isStrict: $0.settings.isStrict) }
        let requests = try zip(self.renditions, logs).map { own, log in
            try ExportRequest(
                own, hasCache: resources.settings.cacheFolder != nil, warnings: log)
        }
        warnings = logs.flatMap(\.all)
        self.requests = requests.map { $0.settings.shard == nil || $0.usesCache ? $0 : nil }
        if self.requests.allSatisfy({ $0 == nil }) { try requests.first?.checkShards() }
    }

    var frameCount: Int { requests.reduce(0) { $0 + ($1?.frames.count ?? 0) } }

    func run(
        in group: ThreadGroup, progress: @escaping @Sendable (Int, ExportProgress) -> Void
    ) throws -> [ExportReport] {
        let count = renditions.count
        let reading = count > 1 ? SharedReading(count: count, resources: resources) : nil
        let reports = Guarded(Array(repeating: ExportReport(), count: count))
        // By then the exports have let go of their segments.
        defer {
            let trims = requests.contains { $0?.usesCache == true && $0?.settings.tidiesUp == true }
            if trims { resources.store.trim() }
        }
        defer { try? reading?.close() }
        try group.nested { all in
            for index in renditions.indices {
                all.spawn("export") {
                    defer { reading?[index].leave() }
                    guard requests[index] != nil else { return }
                    try all.nested { own in
                        let report = try export(
                            renditions[index], reading: reading?[index], in: own
                        ) {
                            progress(index, $0)
                        }
                        reports.withLock { $0[index] = report }
                    }
                }
            }
        }
        try writeMasterPlaylists(reports.current.map(\.rung))
        return reports.current
    }

    private func export(
        _ rendition: Rendition, reading: SharedReading.Member?, in group: ThreadGroup,
        progress: (ExportProgress) -> Void
    ) throws -> ExportReport {
        let (start, metrics) = (
            ContinuousClock.now, JobMetrics(isStrict: rendition.settings.isStrict)
        )
        var planner = try planner(for: rendition, warnings: metrics.warnings, group: group)
        var setback: Setback?
        while true {
            let (plan, tools) = try planner.plan(after: setback, commits: true)
            let run = ExportRun(
                plan: plan, tools: tools, metrics: metrics, start: start, store: resources.store,
                reading: setback == nil ? reading : nil)
            switch try run.run(in: group, progress: progress) {
            case .done(let report): return report
            // Two encoders' streams do not join, so the whole film is done again.
            case .givenUp(let cause): setback = cause
            }
            reading?.leave()
        }
    }

    private func planner(
        for rendition: Rendition, warnings: WarningLog, group: ThreadGroup
    ) throws -> ExportPlanner {
        var planner = try ExportPlanner(
            rendition, resources: resources, warnings: warnings, group: group)
        planner.outputCount = max(requests.count { $0?.videoCodec != nil }, 1)
        return planner
    }

    private func writeMasterPlaylists(_ rungs: [Rung?]) throws {
        let made = zip(renditions, rungs).filter { $1 != nil }
        for (output, ladder) in Dictionary(grouping: made, by: \.0.output) {
            try TextOutput(output, replaces: ladder[0].0.settings.replaces)
                .write(Rung.masterPlaylist(of: ladder.compactMap(\.1)))
        }
    }

    /// The most segments of one output, and the frames of all, that the cache lacks any of.
    func workForShards(in group: ThreadGroup) throws -> (segments: Int, frames: Int) {
        let suitable = zip(renditions, requests).filter { $1?.usesCache == true }.map(\.0)
        if suitable.isEmpty { try requests.first??.checkShards() }
        let all = try suitable.map { rendition -> [Range<Int>] in
            let warnings = WarningLog(isStrict: rendition.settings.isStrict)
            var planner = try planner(for: rendition, warnings: warnings, group: group)
            do {
                let pieces = try planner.plan(commits: true).plan.picture?.pieces ?? []
                guard pieces.contains(where: \.needsRendering) else { return [] }
                return pieces.filter { $0.copy == nil }.map(\.frames)
            } catch let error as HalationError
                where [.deviceUnavailable, .encoderUnavailable].contains(error.code)
            {
                return planner.request.segments
            }
        }
        return (all.map(\.count).max() ?? 0, all.joined().reduce(0) { $0 + $1.count })
    }
}

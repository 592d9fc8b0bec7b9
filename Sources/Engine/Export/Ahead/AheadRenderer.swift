import HalationCache

/// Puts what an export will need into the cache, with the processor time that is left over.
package final class AheadRenderer: Sendable {
    private struct CacheIsFull: Error {}

    /// The engine's renderer would start the threads of its pool with the low priority of these.
    private let resources: EngineResources

    package init(for engine: CompositionEngine) {
        resources = EngineResources(settings: engine.resources.settings)
    }

    /// Renders the segments from `frame` on, then those before it, and then the sound. It writes
    /// no output, and gives false if it has stopped because the cache has no more room.
    ///
    /// `progress` is told which frames are ready, at the start and after each segment.
    package func render(
        _ rendition: Rendition, from frame: Int,
        progress: @escaping @Sendable ([Range<Int>]) -> Void
    ) async throws -> Bool {
        try await onDedicatedThread("ahead") { [self] group in
            yieldToAllOtherWork()
            defer { resources.store.trim() }
            do {
                try renderPicture(of: rendition, from: frame, in: group, progress: progress)
                let request = try renderPicture(
                    of: rendition, from: 0, in: group, progress: progress)
                try renderSound(of: request, in: group)
                return true
            } catch is CacheIsFull {
                return false
            }
        }
    }

    @discardableResult
    private func renderPicture(
        of rendition: Rendition, from frame: Int, in group: ThreadGroup,
        progress: ([Range<Int>]) -> Void
    ) throws -> ExportRequest {
        var rendition = rendition
        // One job finishes the segments in their order, and takes the least memory.
        rendition.settings.jobs = 1
        let (plan, tools) = try rendition.plan(with: resources, in: group)
        guard var picture = plan.picture, let tools, let cache = tools.cache else {
            throw HalationError(
                .invalidSettings, "this export does not use the cache, so none of it can be kept")
        }
        let pieces = picture.pieces
        // The other half is for proxies, and for the segments of what was there before an edit.
        let budget = resources.store.limit / 2
        var byteCounts: [Digest?: Int] = [:]
        func note(_ entries: [SegmentCache.Entry]) throws {
            for entry in entries {
                guard let lease = entry.lease else { throw CacheIsFull() }
                byteCounts[entry.key.picture] = try InputFile(lease.url).byteCount
            }
            progress(pieces.filter { byteCounts[$0.entry?.key.picture] != nil }.map(\.frames))
            guard byteCounts.values.reduce(0, +) <= budget else { throw CacheIsFull() }
        }
        try note(pieces.filter(\.isCached).compactMap(\.entry))
        picture.pieces = pieces.filter { $0.needsRendering && $0.frames.upperBound > frame }
        try group.nested { threads in
            let jobs = try EncodingJobs(
                picture, of: plan.request, tools: tools, metrics: JobMetrics(), group: threads)
            try jobs.start(reading: nil)
            for piece in picture.pieces {
                // A segment is in the cache before its last packet is handed over.
                for _ in piece.frames { _ = try jobs.next() }
                try note([piece.entry].compactMap(\.self).map { cache.entry(for: $0.key) })
            }
        }
        return plan.request
    }

    private func renderSound(of request: ExportRequest, in group: ThreadGroup) throws {
        guard request.keepsSound, let target = request.audio,
            let encoder = try request.openAudioEncoder()
        else { return }
        try group.nested { threads in
            let job = SoundJob(
                request, as: target, with: encoder,
                store: resources.store, warnings: WarningLog(isStrict: false), group: threads)
            while try job.packets.pop() != nil {}
        }
    }
}

extension CompositionEngine {
    /// The frames of an export that the cache has without a gap, from the segment of `frame` on,
    /// and for about as long as `limit` at most.
    package func cachedFrames(
        of rendition: Rendition, from frame: Int, limit: Time
    ) async throws -> Range<Int>? {
        try await onDedicatedThread("outline") { [resources] group in
            let end = frame + (limit * rendition.composition.fps).roundedUp
            let pieces = try rendition.plan(with: resources, in: group).plan.picture?.pieces ?? []
            let run = pieces.drop { $0.frames.upperBound <= frame }
                .prefix { $0.isCached && $0.frames.lowerBound < end }
            guard let first = run.first, let last = run.last else { return nil }
            return first.frames.lowerBound..<last.frames.upperBound
        }
    }
}

extension Rendition {
    fileprivate func plan(
        with resources: EngineResources, in group: ThreadGroup
    ) throws -> ExportPlanner.Outcome {
        var planner = try ExportPlanner(
            self, resources: resources, warnings: WarningLog(isStrict: false), group: group)
        return try planner.plan(commits: false)
    }
}

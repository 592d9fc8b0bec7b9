import HalationTestbed

extension Workspace {
    /// Reads the sources of every frame as a job would, and returns what that has cost.
    func cost(
        of timeline: Timeline, for purpose: FramePipeline.Purpose = .export, step: Int = 1
    ) async throws -> DecodingWork {
        var settings = EngineSettings()
        (settings.cacheFolder, settings.threads, settings.memory) = (nil, 2, 1 << 30)
        let film = try await CompositionEngine(settings).build(timeline)
        let frames = 0..<film.frameCount
        return try await onDedicatedThread("test") { [settings] _ in
            let pipeline = FramePipeline(
                for: purpose, resources: EngineResources(settings: settings))
            let course = FramePipeline.Course(step: step) {
                frames.contains($0 + step) ? $0 + step : nil
            } interruption: {
            }
            for frame in sequence(first: step > 0 ? 0 : film.frameCount - 1, next: { $0 + step })
                .prefix(while: frames.contains)
            {
                _ = try pipeline.inputs(ofFrame: frame, in: film, on: course)
            }
            pipeline.close()
            return pipeline.metrics.totals.decoding
        }
    }
}

/// The threads behind a preview, and the state that they share.
///
/// - The *picture* thread draws each frame, a little ahead of its time.
/// - The *sound* thread mixes.
/// - The *upkeep* thread orders proxies, and makes the exact inputs of a paused frame.
final class PreviewWorkers: Sendable {
    let state: Guarded<PreviewState>
    let resources: EngineResources
    let group = ThreadGroup()
    let metrics = JobMetrics()
    private let opened = ContinuousClock.now
    private let warningCount = Guarded(0)

    init(_ composition: Composition, settings: PreviewSettings, resources: EngineResources) {
        self.resources = resources
        state = Guarded(PreviewState(composition, settings: settings))
        let jobs: KeyValuePairs<String, @Sendable (PreviewWorkers) throws -> Void> = [
            "preview": { try $0.drawPictures() },
            "sound": { try $0.mixSound() }, "upkeep": { try $0.keepUp() },
        ]
        for (name, job) in jobs {
            group.spawn(name) { try job(self) }
        }
    }

    /// Seconds since the preview was opened.
    var now: Double { (.now - opened).seconds }

    func close() {
        state.withLock { $0.isClosed = true }
        group.fail(with: CancellationError())
    }

    /// Blocks until `attempt` is done, and throws if the preview is closed first.
    func wait<Value>(for attempt: (inout PreviewState) -> Attempt<Value>) throws -> Value {
        try state.poll { state in
            if state.isClosed { throw CancellationError() }
            return attempt(&state)
        }
    }

    /// Blocks until there is an event. After the preview is closed there is none.
    func nextEvent() -> PreviewEvent? {
        try? wait { $0.nextEvent(at: now) }
    }

    /// Passes on the warnings that are new, whether they are given here or have gone to the log.
    func warn(_ warnings: [HalationError?] = []) {
        try? warnings.forEach(metrics.warnings.add)
        let fresh = warningCount.withLock { count in
            let all = metrics.warnings.all
            return all.dropFirst(exchange(&count, with: all.count))
        }
        guard !fresh.isEmpty else { return }
        state.withLock { $0.notices += fresh.map { PreviewEvent(warning: $0) } }
    }

    /// Does one piece of work. Its failure pauses the preview, and its cancellation is no fault.
    func attempt(inRevision revision: Int, _ work: () throws -> Void) {
        do {
            try work()
        } catch is CancellationError {
        } catch {
            let fault = error as? HalationError ?? HalationError(.deviceFailed, "\(error)")
            state.withLock { $0.fail(with: fault, inRevision: revision) }
        }
    }

    /// Gives up a slow decode once a seek has made it useless.
    func interruption(ofRun run: Int) -> @Sendable () throws -> Void {
        { [state] in
            if state.poll({ .done($0.isClosed || $0.playhead.run != run) }) {
                throw CancellationError()
            }
        }
    }

    private func drawPictures() throws {
        let pipeline = FramePipeline(
            for: .viewing(usesProxies: true), resources: resources, metrics: metrics)
        defer { pipeline.close() }
        while true {
            let (job, originals): (PreviewState.Job, FrameInputs?) = try wait { state in
                if let job = state.job(at: now) { return .done((job, nil)) }
                guard let (job, inputs) = state.originals.take(), job.revision == state.revision
                else { return .notYet }
                return .done((job, inputs))
            }
            attempt(inRevision: job.revision) { try draw(job, from: originals, or: pipeline) }
        }
    }

    private func draw(
        _ job: PreviewState.Job, from originals: FrameInputs?, or pipeline: FramePipeline
    ) throws {
        let (renderer, composition) = (
            try resources.renderer(), try job.composition.reduced(to: job.size)
        )
        let start = now
        let course = FramePipeline.Course(
            step: job.rate, run: job.run, next: job.playhead.frame(after:),
            interruption: interruption(ofRun: job.run))
        let inputs =
            try originals ?? pipeline.inputs(ofFrame: job.frame, in: composition, on: course)
        let decoded = now
        let picture = try inputs.job(in: composition.format(job.form)).run(
            on: renderer, metrics: metrics)
        let (end, fps) = (now, composition.fps.doubleValue)
        warn()
        let frame = PreviewFrame(
            number: job.frame, time: composition.time(ofFrame: job.frame),
            still: Still(picture, of: composition, renderer: renderer),
            renderSeconds: end - decoded, isFromProxies: inputs.fidelity.contains(.fromProxies),
            isApproximate: inputs.fidelity.contains(.approximate))
        state.withLock { state in
            state.finish(job, with: frame, at: end)
            guard job.rate != 0 else { return }
            state.adaptation.note(
                decoding: (decoded - start) * fps, rendering: (end - decoded) * fps, at: end)
        }
    }
}

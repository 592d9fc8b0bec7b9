/// The threads behind a preview, and the state that they share.
///
/// - The *picture* thread decodes and draws each frame, a little ahead of its time.
/// - The *ahead* thread opens the clips that come next, so that a cut costs nothing.
/// - The *sound* thread mixes.
/// - The *upkeep* thread orders proxies, and decodes the originals of a paused frame.
final class PreviewCrew: Sendable {
    let state: Guarded<PreviewState>
    let workshop: Workshop
    let group = ThreadGroup()
    let log = WorkLog()
    private let sources: OpenSources
    private let opened = ContinuousClock.now
    private let warningCount = Guarded(0)

    init(_ composition: Composition, settings: PreviewSettings, workshop: Workshop) {
        self.workshop = workshop
        state = Guarded(PreviewState(composition, settings: settings))
        sources = OpenSources(workshop)
        let jobs: KeyValuePairs<String, @Sendable (PreviewCrew) throws -> Void> = [
            "preview": { try $0.drawPictures() }, "ahead": { try $0.openAhead() },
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
        try? warnings.forEach(log.warn)
        let fresh = warningCount.withLock { count in
            let all = log.warnings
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
    func interruption(ofRun run: Int) -> () throws -> Void {
        { [state] in
            if state.poll({ .done($0.isClosed || $0.playhead.run != run) }) {
                throw CancellationError()
            }
        }
    }

    private func drawPictures() throws {
        while true {
            let (job, originals): (PreviewState.Job, [OpenSources.Picture]?) = try wait { state in
                if let job = state.job(at: now) { return .done((job, nil)) }
                guard let (job, pictures) = state.originals.take(), job.revision == state.revision
                else { return .notYet }
                return .done((job, pictures))
            }
            attempt(inRevision: job.revision) { try draw(job, from: originals) }
        }
    }

    private func draw(_ job: PreviewState.Job, from originals: [OpenSources.Picture]?) throws {
        let (renderer, composition) = (
            try workshop.renderer(), try job.composition.reduced(to: job.size)
        )
        let start = now
        let pictures = try log.timing(\.decode) {
            try originals
                ?? sources.pictures(
                    inFrame: job.frame, of: composition, step: job.rate,
                    interruption: interruption(ofRun: job.run))
        }
        let decoded = now
        let (rendering, passes) = try composition.render(
            job.frame, from: pictures, as: job.form, with: renderer)
        let (end, fps) = (now, composition.fps.doubleValue)
        log.add(rendering, passes: passes)
        warn(sources.takeWarnings() + [rendering.warning])
        let frame = PreviewFrame(
            number: job.frame, time: composition.time(ofFrame: job.frame),
            still: Still(rendering.frame, of: composition, renderer: renderer),
            renderSeconds: end - decoded, isFromProxies: pictures.contains(where: \.isFromProxy))
        state.withLock { state in
            state.finish(job, with: frame, at: end)
            guard job.rate != 0 else { return }
            state.governor.note(
                decoding: (decoded - start) * fps, rendering: (end - decoded) * fps, at: end)
        }
    }

    private func openAhead() throws {
        var seen: [Int] = []
        while true {
            let (job, later): (PreviewState.Job, Int) = try wait { state in
                guard let job = state.drawn?.job, job.rate != 0, job.revision == state.revision,
                    let later = state.playhead.frame(atTick: job.tick + state.playhead.fps.rounded),
                    case let next = [job.run] + job.composition.visibleClips(atFrame: later),
                    exchange(&seen, with: next) != next
                else { return .notYet }
                return .done((job, later))
            }
            // Any fault comes up again when the clip is due.
            try? sources.prepare(
                for: later, after: job.frame, of: job.composition.reduced(to: job.size),
                step: job.rate, interruption: interruption(ofRun: job.run))
        }
    }
}

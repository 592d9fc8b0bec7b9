import HalationCore
import HalationPlanning

/// Takes any frame of any composition to its inputs, and has those of the next frames read
/// meanwhile. Exports, previews, stills and thumbnails differ only in the `Course` that they give.
package final class FramePipeline: Sendable {
    /// The frames that are expected after the one that is asked for. An export knows them, and a
    /// preview guesses.
    package struct Course: Sendable {
        /// How many frames each is on from the last, as a rule.
        let step: Int
        /// It changes whenever `interruption` does.
        let run: Int
        let next: @Sendable (_ after: Int) -> Int?
        /// It is called while a slow source decodes, and throws to give that up.
        let interruption: @Sendable () throws -> Void
        /// Whether a frame is wanted of each of several films.
        var isWanted: @Sendable (_ frame: Int, _ film: Int) -> Bool = { _, _ in true }

        package init(
            step: Int = 0, run: Int = 0, next: @escaping @Sendable (Int) -> Int? = { _ in nil },
            interruption: @escaping @Sendable () throws -> Void
        ) {
            (self.step, self.run, self.next, self.interruption) = (step, run, next, interruption)
        }
    }

    /// What its frames are for.
    package enum Purpose: Sendable {
        /// Each frame is asked for once, in order, and must be exact.
        case export
        /// Frames are asked for again and again, from proxies if it may use them.
        case viewing(usesProxies: Bool)
    }

    /// What a pipeline shares with those that draw for its effects over time.
    struct Environment: Sendable {
        let purpose: Purpose
        let resources: EngineResources
        let metrics: JobMetrics
        let sound: SoundAnalyzer

        /// Whoever is content with proxies would rather see a frame now than exactly.
        var mayApproximate: Bool { if case .viewing(true) = purpose { true } else { false } }

        /// Runs a job whose plan keeps buffers.
        func keep(_ job: RenderJob) throws -> [any PassBuffer] {
            try job.render(job.plan, on: resources.renderer(), metrics: metrics).kept
        }
    }

    private let environment: Environment
    private let state: Guarded<(ahead: ReadAhead, histories: EffectHistories)>

    /// Without `sound`, effects hear their own film.
    package convenience init(
        for purpose: Purpose, resources: EngineResources, metrics: JobMetrics = JobMetrics(),
        sound: SoundAnalyzer? = nil
    ) {
        self.init(
            in: Environment(
                purpose: purpose, resources: resources, metrics: metrics,
                sound: sound ?? SoundAnalyzer(warnings: metrics.warnings)))
    }

    init(in environment: Environment) {
        self.environment = environment
        let readers = SourceReaders(
            for: environment.purpose, resources: environment.resources, metrics: environment.metrics
        )
        state = Guarded((ReadAhead(readers: readers), EffectHistories(in: environment)))
    }

    deinit {
        state.withLock { $0.ahead.forget() }
    }

    package var metrics: JobMetrics { environment.metrics }

    /// Blocks until a frame's sources are read, and all is drawn that its effects need of others.
    package func inputs(
        ofFrame frame: Int, in film: some LayoutSource, on course: Course
    ) throws -> FrameInputs {
        try inputs(ofFrame: frame, inEachOf: [film], on: course).compactMap(\.self)[0]
    }

    /// The same for several films, which share the sources that they both show.
    func inputs(
        ofFrame frame: Int, inEachOf films: [any LayoutSource], on course: Course
    ) throws -> [FrameInputs?] {
        try state.withLock { state in
            let read = try state.ahead.inputs(ofFrame: frame, in: films, on: course)
            return try state.histories.drawingFrame { histories in
                try read.map { try $0.map { try completing($0, from: &histories, on: course) } }
            }
        }
    }

    private func completing(
        _ read: FrameInputs, from histories: inout EffectHistories, on course: Course
    ) throws -> FrameInputs {
        var inputs = read
        inputs.context.sounds = try read.layout.sounds.map(environment.sound.window)
        for request in read.layout.temporals {
            let (past, fidelity) = try histories.history(of: request.effect).past(
                for: request, on: course)
            inputs.context.pasts.append(past)
            inputs.fidelity.formUnion(fidelity)
        }
        return inputs
    }

    /// Gives up what is being read ahead, and blocks until the readers' threads have ended.
    package func close() {
        state.withLock { state in
            state.ahead.close()
            state.histories.drawingFrame { _ in }
        }
    }
}

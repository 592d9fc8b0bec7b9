import Halation
import HalationJSON
import HalationProjects

/// Renders the export that the user is likely to ask for next, for one project at a time.
final class AheadJob: Sendable {
    struct Order: Sendable {
        let key: ExportJobs.Key
        let revision: Int
        let rendition: Rendition
        /// The frame to start at.
        let frame: Int
    }

    /// Nothing is rendered ahead while one of these lives. A low priority alone would still take
    /// memory bandwidth, shared cores and the GPU from what the user waits for.
    final class Pause: Sendable {
        private let job: AheadJob

        fileprivate init(_ job: AheadJob) {
            self.job = job
            job.change { $0.pauses += 1 }
        }

        deinit {
            job.change { $0.pauses -= 1 }
        }
    }

    private struct State {
        var order: Order?
        var task: Task<Void, Never>?
        var pauses = 0
        var ready: [Range<Int>] = []
        /// Whether all of it fits in the cache, once the work has ended.
        var outcome: Result<Bool, HalationError>?
    }

    private let renderer: AheadRenderer
    private let state = Guarded(State())

    init(engine: CompositionEngine) {
        renderer = AheadRenderer(for: engine)
    }

    func order(for project: Project.ID) -> Order? {
        state.current.order.flatMap { $0.key.project == project ? $0 : nil }
    }

    /// Takes the place of any earlier order.
    func start(_ order: Order) {
        change { ($0.order, $0.ready, $0.outcome) = (order, [], nil) }
    }

    /// Drops the order for a project, or for any, and waits until its drafts are cleared away.
    func stop(_ project: Project.ID? = nil) async {
        guard project.map({ order(for: $0) != nil }) ?? true else { return }
        let task = state.current.task
        change { $0.order = nil }
        await task?.value
    }

    func pause() -> Pause { Pause(self) }

    /// The work starts anew after any change, and then finds its finished segments in the cache.
    private func change(_ edit: (inout State) -> Void) {
        state.withLock { state in
            edit(&state)
            state.task?.cancel()
            guard let order = state.order, state.pauses == 0, state.outcome == nil else { return }
            state.task = Task { [earlier = state.task] in
                await earlier?.value
                await render(order)
            }
        }
    }

    private func render(_ order: Order) async {
        // Only the latest task is ever left uncancelled, so this is the one that runs here.
        let own = state.current.task
        let update: @Sendable ((inout State) -> Void) -> Void = { [state] edit in
            state.withLock { if $0.task == own, own?.isCancelled == false { edit(&$0) } }
        }
        do {
            try Task.checkCancellation()
            let fits = try await renderer.render(order.rendition, from: order.frame) { ready in
                update { $0.ready = ready }
            }
            update { $0.outcome = .success(fits) }
        } catch is CancellationError {
        } catch {
            update { $0.outcome = .failure(HalationError(error)) }
        }
    }

    /// The state, and the runs of frames that are ready. An earlier revision's do not count.
    func json(for project: ProjectSummary) -> JSON {
        let (state, head) = (state.current, JSON(["revision": project.revision]))
        guard let order = state.order, order.key.project == project.id,
            order.revision == project.revision
        else { return head + JSON(["state": "none"]) }
        let stage =
            switch state.outcome {
            case nil: JSON(["state": state.pauses > 0 ? "paused" : "running"])
            case .success(let fits): JSON(["state": fits ? "done" : "full"])
            case .failure(let error): JSON(["state": "failed", "error": error])
            }
        var runs: [[Int]] = []
        for frames in state.ready {
            let start = runs.last?.last == frames.lowerBound ? runs.removeLast()[0] : nil
            runs.append([start ?? frames.lowerBound, frames.upperBound])
        }
        return head + stage + JSON(["preset": order.key.preset.name, "ready": runs])
    }
}

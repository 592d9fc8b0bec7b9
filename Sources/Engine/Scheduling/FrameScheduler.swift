/// Renders a run of a film's frames, with every stage at work at once.
///
///     decoding threads ─▶ planning thread ─▶ rendering threads ─▶ `next()`, in order
///
/// Every queue between them is bounded, so the slowest stage sets the pace and memory stays flat.
final class FrameScheduler: Sendable {
    /// Where one frame arrives once it is rendered.
    private typealias Delivery = BoundedQueue<Frame>

    private struct Job {
        let plan: FramePlan
        let sources: [Frame]
        let delivery: Delivery
    }

    /// One for each frame, in order. Nil means the frame before, again.
    private let deliveries: BoundedQueue<Delivery?>
    private let latest = Guarded<Frame?>(nil)

    /// Starts the work on threads of `group`.
    init(
        _ composition: Composition, frames: Range<Int>, format: FrameFormat, workshop: Workshop,
        group: ThreadGroup, log: WorkLog
    ) throws {
        let renderer = try workshop.renderer()
        let jobs: BoundedQueue<Job> = group.makeQueue(capacity: 1)
        deliveries = group.makeQueue(capacity: renderer.concurrency + 1)
        for _ in 0..<min(renderer.concurrency, frames.count) {
            group.spawn("render") {
                while let job = try jobs.pop() {
                    let rendering = try renderer.render(job.plan, from: job.sources)
                    log.add(rendering, passes: job.plan.passes.count)
                    try log.warn(rendering.warning)
                    try job.delivery.push(rendering.frame)
                }
            }
        }
        group.spawn("plan") { [deliveries] in
            var feeder = Feeder(
                composition, frames: frames, settings: workshop.settings, group: group, log: log)
            var previous: (plan: FramePlan, serials: [Int])?
            for frame in frames {
                let shown = try feeder.sources(ofFrame: frame)
                let plan = try composition.plan(
                    frame: frame, sources: shown.map { ($0, $1.shape) }, format: format)
                let sources = shown.map(\.source.frame)
                let current = (plan, sources.map(\.serial))
                defer { previous = current }
                guard previous.map({ $0 != current }) ?? true else {
                    try deliveries.push(nil)
                    continue
                }
                let delivery: Delivery = group.makeQueue(capacity: 1)
                try deliveries.push(delivery)
                if plan.passes.isEmpty {
                    try delivery.push(sources[0])
                } else {
                    try jobs.push(Job(plan: plan, sources: sources, delivery: delivery))
                }
            }
            jobs.finish()
        }
    }

    /// The next frame, once it is rendered. There is one for each of the run's frames.
    func next() throws -> Frame {
        let fresh = try deliveries.pop()??.pop()
        return try latest.withLock { latest in
            guard let frame = fresh ?? latest else { throw CancellationError() }
            latest = frame
            return frame
        }
    }
}

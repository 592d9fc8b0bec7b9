import HalationCore
import HalationPasses
import HalationPlanning

/// Renders a known series of a film's frames, with every stage at work at once.
///
///     readers ─▶ planning thread ─▶ rendering threads ─▶ `next()`, in order
///
/// Every queue between them is bounded, so the slowest stage sets the pace and memory stays flat.
package final class FrameStream: Sendable {
    private let deliveries: BoundedQueue<FrameFeed.Delivery?>
    private let latest = Guarded<Frame?>(nil)

    /// Renders on threads of `group`, once `start` has had its feed run. The `runs` are in order.
    /// Frames may be resident, as rendered ones are with an `exchange`.
    package init(
        _ composition: Composition, runs: [Range<Int>], format: FrameFormat,
        renderer: any Renderer, exchange: (any FrameExchange)? = nil, metrics: JobMetrics,
        group: ThreadGroup, start: (FrameFeed) -> Void
    ) {
        deliveries = group.makeQueue(capacity: renderer.concurrency + 1)
        let feed = FrameFeed(
            composition: composition, runs: runs, format: format, metrics: metrics, group: group,
            jobs: group.makeQueue(capacity: 1), deliveries: deliveries)
        for _ in 0..<renderer.concurrency {
            group.spawn("render") {
                while let (job, delivery) = try feed.jobs.pop() {
                    try delivery.push(job.run(on: renderer, into: exchange, metrics: metrics))
                }
            }
        }
        start(feed)
    }

    /// The next frame, once it is rendered. There is one for each of the runs' frames, and a
    /// picture that stands still is the same object each time.
    package func next() throws -> Frame {
        let fresh = try deliveries.pop()??.pop()
        return try latest.withLock { latest in
            guard let frame = fresh ?? latest else { throw CancellationError() }
            latest = frame
            return frame
        }
    }
}

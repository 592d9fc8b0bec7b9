import HalationCore
import HalationPasses
import HalationPlanning
import Synchronization

/// Renders a known series of a film's frames, with every stage at work at once.
///
///     readers ─▶ planning thread ─▶ rendering threads ─▶ `next()`, in order
///
/// Every queue between them is bounded, so the slowest stage sets the pace and memory stays flat.
package final class FrameStream: Sendable {
    /// Where one frame arrives once it is rendered.
    private typealias Delivery = BoundedQueue<Frame>

    /// One for each frame, in order. Nil means the frame before, again.
    private let deliveries: BoundedQueue<Delivery?>
    private let latest = Mutex<Frame?>(nil)

    /// Starts the work on threads of `group`. The `runs` of frames are in order.
    package init(
        _ composition: Composition, runs: [Range<Int>], format: FrameFormat,
        pipeline: FramePipeline,
        renderer: any Renderer, group: ThreadGroup
    ) {
        let jobs: BoundedQueue<(RenderJob, Delivery)> = group.makeQueue(capacity: 1)
        deliveries = group.makeQueue(capacity: renderer.concurrency + 1)
        for _ in 0..<renderer.concurrency {
            group.spawn("render") { [metrics = pipeline.metrics] in
                while let (job, delivery) = try jobs.pop() {
                    try delivery.push(job.run(on: renderer, metrics: metrics))
                }
            }
        }
        let course = FramePipeline.Course(step: 1) { frame in
            runs[runs.partitionPoint { $0.upperBound > frame + 1 }...].first
                .map { max($0.lowerBound, frame + 1) }
        } interruption: {
            try group.checkCancellation()
        }
        group.spawn("plan") { [deliveries] in
            var previous: RenderJob?
            for frame in runs.joined() {
                let job = try pipeline.inputs(ofFrame: frame, in: composition, on: course).job(
                    in: format)
                let delivery: Delivery? =
                    exchange(&previous, with: job) == job ? nil : group.makeQueue(capacity: 1)
                try deliveries.push(delivery)
                guard let delivery else { continue }
                try job.untouched.map(delivery.push) ?? jobs.push((job, delivery))
            }
            jobs.finish()
        }
    }

    /// The next frame, once it is rendered. There is one for each of the runs' frames.
    package func next() throws -> Frame {
        let fresh = try deliveries.pop()??.pop()
        return try latest.withLock { latest in
            guard let frame = fresh ?? latest else { throw CancellationError() }
            latest = frame
            return frame
        }
    }
}

import HalationCore
import HalationPlanning

/// The planning end of a `FrameStream`.
package struct FrameFeed: Sendable {
    /// Where one frame arrives once it is rendered.
    typealias Delivery = BoundedQueue<Frame>

    let composition: Composition
    let runs: [Range<Int>]
    let format: FrameFormat
    let metrics: JobMetrics
    let group: ThreadGroup
    let jobs: BoundedQueue<(RenderJob, Delivery)>
    /// One for each frame, in order. Nil means the frame before, again.
    let deliveries: BoundedQueue<Delivery?>

    /// Plans the frames of some films of one frame rate in step, from one reading of their sources.
    /// It blocks until each is done or has failed.
    package static func run(_ feeds: [FrameFeed], from pipeline: FramePipeline) {
        var course = FramePipeline.Course(step: 1) { frame in
            feeds.compactMap { $0.frame(after: frame) }.min()
        } interruption: {
            if feeds.allSatisfy(\.hasFailed) { throw CancellationError() }
        }
        course.isWanted = { frame, film in feeds[film].frame(after: frame - 1) == frame }
        var (frame, previous) = (-1, [RenderJob?](repeating: nil, count: feeds.count))
        do {
            while let next = course.next(frame) {
                frame = next
                try course.interruption()
                let all = try pipeline.inputs(
                    ofFrame: frame, inEachOf: feeds.map(\.composition), on: course)
                for (index, feed) in feeds.enumerated() {
                    guard let inputs = all[index] else { continue }
                    do {
                        try feed.metrics.takeReading(from: pipeline.metrics)
                        try feed.plan(inputs, after: &previous[index])
                        if feed.frame(after: frame) == nil { feed.jobs.finish() }
                    } catch {
                        feed.group.fail(with: error)
                    }
                }
            }
        } catch {
            for feed in feeds { feed.group.fail(with: error) }
        }
    }

    private var hasFailed: Bool { (try? group.checkCancellation()) == nil }

    private func frame(after frame: Int) -> Int? {
        runs[runs.partitionPoint { $0.upperBound > frame + 1 }...].first
            .map { max($0.lowerBound, frame + 1) }
    }

    private func plan(_ inputs: FrameInputs, after previous: inout RenderJob?) throws {
        let job = try inputs.job(in: format)
        let delivery: Delivery? =
            exchange(&previous, with: job) == job ? nil : group.makeQueue(capacity: 1)
        try deliveries.push(delivery)
        guard let delivery else { return }
        try job.untouched.map(delivery.push) ?? jobs.push((job, delivery))
    }
}

import HalationCore
import HalationPasses

/// How long a renderer takes over a job, in seconds a frame.
struct Timing {
    /// Medians of frames that run one at a time, by the device's own clock.
    let upload: Double
    let compute: Double
    let download: Double
    /// From a frame in host memory to the result in host memory, with frames overlapping.
    let hostToHost: Double

    init(_ job: Job, on renderer: any Renderer) throws {
        // The first frame compiles the shaders, and the second tells how many fill half a second.
        _ = try renderer.render(job.plan, from: [job.freshSource])
        let once = try ContinuousClock().measure {
            _ = try renderer.render(job.plan, from: [job.freshSource])
        }
        let count = Int(0.5 / once.seconds).clamped(to: 3...200)
        hostToHost =
            try (0..<3).map { _ in try Self.overlapped(job, on: renderer, framesEach: count) }.min()
            ?? 0
        let stages = try (0..<count).map { _ in
            let rendering = try renderer.render(job.plan, from: [job.freshSource])
            return SIMD3(rendering.upload, rendering.effects, rendering.download)
        }
        let medians = (0..<3).map { stage in stages.map { $0[stage] }.sorted()[count / 2] }
        (upload, compute, download) = (medians[0], medians[1], medians[2])
    }

    private static func overlapped(
        _ job: Job, on renderer: any Renderer, framesEach count: Int
    ) throws -> Double {
        let group = ThreadGroup()
        let elapsed = try ContinuousClock().measure {
            for _ in 0..<renderer.concurrency {
                group.spawn("render") {
                    for _ in 0..<count {
                        _ = try renderer.render(job.plan, from: [job.freshSource])
                    }
                }
            }
            try group.join()
        }
        return elapsed.seconds / Double(count * renderer.concurrency)
    }
}

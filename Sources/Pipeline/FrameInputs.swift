import HalationCore
import HalationPasses
import HalationPlanning

/// All that one frame is drawn from. It can be drawn in any format, any number of times.
package struct FrameInputs: Sendable {
    package let layout: FrameLayout
    /// One for each of the layout's requests, and nil where that shows nothing.
    private let sources: [SourceFrame?]
    package let isFromProxies: Bool

    package init(_ layout: FrameLayout, sources: [SourceFrame?], isFromProxies: Bool = false) {
        self.layout = layout
        self.sources = sources
        self.isFromProxies = isFromProxies
    }

    /// The work that makes the frame in a format.
    package func job(in format: FrameFormat) throws -> RenderJob {
        RenderJob(
            plan: try layout.plan(shapes: sources.map { $0?.shape }, format: format),
            frames: sources.compactMap { $0?.frame })
    }
}

/// A plan with the source frames that it reads. Equal jobs give the same frame.
package struct RenderJob: Equatable, Sendable {
    package let plan: FramePlan
    package let frames: [Frame]

    /// The source frame that is the result as it stands, if one is.
    var untouched: Frame? { plan.untouchedSource.map { frames[$0] } }

    package func run(on renderer: any Renderer, metrics: JobMetrics = JobMetrics()) throws -> Frame
    {
        if let untouched { return untouched }
        let rendering = try renderer.render(plan, from: frames)
        metrics.add(rendering, passes: plan.passes.count)
        try metrics.warnings.add(rendering.warning)
        return rendering.frame
    }

    package static func == (left: RenderJob, right: RenderJob) -> Bool {
        left.frames.elementsEqual(right.frames, by: ===) && left.plan == right.plan
    }
}

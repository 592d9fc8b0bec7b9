import HalationCore
import HalationPasses
import HalationPlanning

/// The ways in which a frame falls short of its export.
package struct Fidelity: OptionSet, Sendable {
    package let rawValue: Int

    package init(rawValue: Int) {
        self.rawValue = rawValue
    }

    package static let fromProxies = Fidelity(rawValue: 1)
    /// An effect's feedback has not been run from its start.
    package static let approximate = Fidelity(rawValue: 2)
    /// A clip still shakes, since its motion is being found in the background.
    package static let unstabilized = Fidelity(rawValue: 4)
}

/// All that one frame is drawn from. It can be drawn in any format, any number of times.
package struct FrameInputs: Sendable {
    package let layout: FrameLayout
    /// One for each of the layout's requests, and nil where that shows nothing.
    private let sources: [SourceFrame?]
    package var context = FrameContext()
    package internal(set) var fidelity: Fidelity

    package init(_ layout: FrameLayout, sources: [SourceFrame?], fidelity: Fidelity = []) {
        self.layout = layout
        self.sources = sources
        let shakes = zip(layout.requests, sources).contains { request, source in
            request.subject.smoothing != nil && source?.shape.correction == nil
        }
        self.fidelity = shakes ? fidelity.union(.unstabilized) : fidelity
    }

    private var shapes: [SourceShape?] { sources.map { $0?.shape } }
    private var frames: [Frame] { sources.compactMap { $0?.frame } }

    /// The work that makes the frame in a format.
    package func job(in format: FrameFormat) throws -> RenderJob {
        let patched = try layout.patches(shapes: shapes, context: context, format: format)
        return RenderJob(
            plan: try patched?.base
                ?? layout.plan(shapes: shapes, context: context, format: format),
            patches: patched?.patches ?? [], frames: frames)
    }

    /// The work that keeps the frame as an effect's input, and what makes that of the buffer.
    package func inputJob() throws -> (job: RenderJob, input: (any PassBuffer) -> KeptInput) {
        let (plan, input) = try layout.inputPlan(shapes: shapes, context: context)
        return (RenderJob(plan: plan, patches: [], frames: frames), input)
    }

    /// The work that keeps an effect's feedback.
    package func feedbackJob(after past: EffectPast) throws -> RenderJob {
        var context = context
        context.ownPast = past
        let plan = try layout.feedbackPlan(shapes: shapes, context: context)
        return RenderJob(plan: plan, patches: [], frames: frames)
    }
}

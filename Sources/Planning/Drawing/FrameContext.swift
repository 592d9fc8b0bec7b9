import HalationCore
import HalationPasses

/// What a layout is given beside its source frames. Where any of it is missing, the plan has the
/// same passes, and draws clear pictures in silence.
package struct FrameContext: Sendable {
    /// One for each of the layout's `temporals`, and one for each of its `sounds`.
    package var pasts: [EffectPast] = []
    package var sounds: [SoundWindow] = []
    /// That of the effect whose feedback the layout is.
    package var ownPast = EffectPast()

    package init() {}
}

/// What an effect over time is given for one frame.
package struct EffectPast: Sendable {
    /// By their offsets.
    package var inputs: [Int: KeptInput] = [:]
    /// What the frame before has left in the passes with feedback, and what this one leaves.
    package var previous: [String: any PassBuffer] = [:]
    package var current: [String: any PassBuffer] = [:]

    package init() {}

    var history: FrameHistory {
        var history = FrameHistory()
        history.inputs = inputs.mapValues(\.picture)
        (history.previous, history.current) = (previous, current)
        return history
    }
}

/// One frame of the input of an effect over time.
package struct KeptInput: Sendable {
    let picture: FrameHistory.Input
    /// That of its clip's content, unless that showed nothing.
    let outline: FramePlanner.Outline?
}

extension FrameLayout {
    /// The plan that keeps its owner's input, and what makes the input of the kept buffer.
    package func inputPlan(
        shapes: [SourceShape?], context: FrameContext
    ) throws -> (plan: FramePlan, input: (any PassBuffer) -> KeptInput) {
        guard let owner else { preconditionFailure("Only an effect's layout is kept") }
        var planner = FramePlanner(self, shapes: shapes, context: context, format: nil)
        let (picture, outline) = try planner.input(of: owner, in: film)
        return (
            try planner.builder.finish(keeping: picture, for: owner.file),
            { KeptInput(picture: .init($0, isOpaque: picture.isOpaque), outline: outline) }
        )
    }

    /// The plan that keeps its owner's passes with feedback.
    package func feedbackPlan(shapes: [SourceShape?], context: FrameContext) throws -> FramePlan {
        guard let owner else { preconditionFailure("Only an effect's layout is kept") }
        var planner = FramePlanner(self, shapes: shapes, context: context, format: nil)
        try planner.runFeedback(of: film)
        return try planner.builder.finish(keepingFeedbackOf: owner.file)
    }
}

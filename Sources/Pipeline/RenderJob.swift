import HalationCore
import HalationPasses
import HalationPlanning

/// A plan with the source frames that it reads. Equal jobs give the same frame.
package struct RenderJob: Equatable, Sendable {
    package let plan: FramePlan
    /// What is laid over the source frame that the plan hands on.
    package let patches: [FramePatch]
    package let frames: [Frame]

    private static let pool = FramePool(capacity: 6)

    /// The source frame that is the result as it stands, if one is.
    var untouched: Frame? { patches.isEmpty ? plan.untouchedSource.map { frames[$0] } : nil }

    /// With an `exchange`, the frame may be resident.
    package func run(
        on renderer: any Renderer, into exchange: (any FrameExchange)? = nil,
        metrics: JobMetrics = JobMetrics()
    ) throws -> Frame {
        func render(_ plan: FramePlan, into exchange: (any FrameExchange)?) throws -> Frame {
            try self.render(plan, on: renderer, into: exchange, metrics: metrics).frame
        }
        guard let source = plan.untouchedSource.map({ frames[$0] }) else {
            return try render(plan, into: exchange)
        }
        guard !patches.isEmpty else { return source }
        if let exchange, let base = try source.resident?.buffer() {
            let buffer = try exchange.makeBuffer(source.format)
            try buffer.paste(Frame(format: source.format, resident: base), at: .zero)
            for patch in patches {
                try buffer.paste(render(patch.plan, into: exchange), at: patch.origin)
            }
            return Frame(format: source.format, resident: buffer)
        }
        let frame = try Self.pool.makeFrame(source.format)
        frame.paste(try source.inMemory(), asTile: 0)
        for patch in patches {
            frame.cropped(to: patch.plan.format.size, at: patch.origin).paste(
                try render(patch.plan, into: nil), asTile: 0)
        }
        return frame
    }

    /// Runs its own plan or a patch's.
    func render(
        _ part: FramePlan, on renderer: any Renderer, into exchange: (any FrameExchange)? = nil,
        metrics: JobMetrics
    ) throws -> Rendering {
        let rendering = try renderer.render(part, from: frames, into: exchange)
        let plans = [plan] + patches.map(\.plan)
        metrics.add(rendering, passes: plans.reduce(0) { $0 + $1.dispatches.count })
        try metrics.warnings.add(rendering.warning)
        return rendering
    }

    package static func == (left: RenderJob, right: RenderJob) -> Bool {
        left.frames.elementsEqual(right.frames, by: ===) && left.plan == right.plan
            && left.patches == right.patches
    }
}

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
        let shapes = sources.map { $0?.shape }
        let patched = try layout.patches(shapes: shapes, format: format)
        return RenderJob(
            plan: try patched?.base ?? layout.plan(shapes: shapes, format: format),
            patches: patched?.patches ?? [], frames: sources.compactMap { $0?.frame })
    }
}

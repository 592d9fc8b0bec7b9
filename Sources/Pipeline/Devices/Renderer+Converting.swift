import HalationCore
import HalationPasses

extension Renderer {
    /// The frame in another format, stretched to that format's size.
    package func convert(_ frame: Frame, to format: FrameFormat) throws -> Frame {
        guard frame.format != format else { return frame }
        var builder = PlanBuilder(format: format)
        let picture = try builder.picture(
            of: SourceView(index: 0, format: frame.format), size: format.size,
            bounds: Rectangle(format.size))
        return try render(builder.finish(picture), from: [frame]).frame
    }
}

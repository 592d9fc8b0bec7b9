import HalationCore
import HalationTimeline

extension Composition {
    /// The same film at another size. A preset never makes it larger.
    package func reduced(to resolution: Resolution) throws -> Composition {
        if case .shorterSide(let side) = resolution.form, side >= size.shorterSide { return self }
        let smaller = resolution.size(shapedLike: size)
        try Limits.check(smaller)
        var timeline = timeline
        timeline.output.referenceSize = timeline.output.referenceSize ?? size
        timeline.output.size = Resolution(smaller)
        return Composition(
            timeline: timeline, size: smaller, fps: fps, frameCount: frameCount, warnings: warnings,
            clips: clips, segments: segments, outputEffects: outputEffects,
            pixelScale: pixelScale * Double(smaller.shorterSide) / Double(size.shorterSide),
            inputs: inputs)
    }
}

import HalationCore
import HalationEffects

/// An effect that reads other frames, at one place of the tree and at one size.
///
/// A frame's layout stops at it. Its input is a film of its own, whose frames are drawn once and
/// kept, and so is its feedback. Frames count from its clip's start.
package struct TemporalEffect: Sendable {
    let film: FilmNode
    /// Nil for one of the film's own effects.
    let clip: PlacedClip?
    /// Where it stands in its chain.
    let index: Int
    let canvas: Canvas
    let rootCanvas: Size
    let color: ColorPipeline
    /// Tells this use of it from any other in a frame, and stays from frame to frame.
    package let use: Int

    var effect: BoundEffect { (clip?.animation.effects ?? film.effects)[index] }
    package var file: EffectFile { effect.definition.file }
    package var frameCount: Int { clip?.frames.count ?? film.frameCount }
    /// Each block of so many frames can be rendered alone.
    package var blockLength: Int { Segment.longestFrameCount(at: film.fps) }
    package var remembersAll: Bool { effect.memory == .all }

    /// Whether it is the same effect of the same tree, at the same size.
    package func isSame(as other: TemporalEffect) -> Bool {
        film === other.film && clip === other.clip && index == other.index
            && (canvas.size, canvas.pixelScale, rootCanvas)
                == (other.canvas.size, other.canvas.pixelScale, other.rootCanvas)
    }

    /// The frame with which the run starts that gives a frame its feedback, if there is any.
    package func runStart(ofFrame frame: Int) -> Int? {
        effect.runStart(ofFrame: frame, at: film.fps)
    }

    /// The frame of its input that lies at each offset from one.
    package func window(around frame: Int) -> [(offset: Int, frame: Int)] {
        file.frames.map { ($0, (frame + $0).clamped(to: 0...frameCount - 1)) }
    }

    /// The size that its clip's content counts as having, before it is fitted.
    var shown: Size {
        if let nested = clip?.picture?.film {
            return nested.size(in: canvas.size, fit: clip?.clip.fit ?? .contain)
        }
        let source = clip?.picture?.source
        return source?.expectedShape.flatMap { source?.displayedSize(of: $0) } ?? canvas.size
    }

    /// The pixels that it runs on, and how many of them make one of the canvas's. They hold all
    /// that the crop leaves, at the largest size that this is shown at, so that they stay put while
    /// the clip moves.
    var pixels: (size: Size, scale: Double) {
        guard let clip, !clip.clip.adjustment else { return (canvas.size, 1) }
        let factors = clip.largestFactors(of: shown, in: canvas.size)
        let extent = pointwiseMax(shown.vector * factors * clip.clip.kept.extent, .one)
        let full = Size(SIMD2(extent, rounding: .toNearestOrAwayFromZero))
        let scale = min(full.maxScale(inFrameOf: rootCanvas), 1)
        return (Size(pointwiseMax(SIMD2(full.vector * scale), .one)), scale)
    }

    /// About how much memory its kept buffers take, with those of the frames that are in flight.
    package var byteCount: Int {
        let feedback = file.passes.filter { $0.memory != nil }.reduce(0.0) {
            $0 + ($1.sides != nil ? 0 : $1.scale * $1.scale * ($1.isFloat ? 16 : 8))
        }
        return Int(Double(pixels.size.area) * (Double(8 * (file.frames.count + 4)) + 6 * feedback))
    }

    /// The frames of its input.
    package var input: some LayoutSource { Part(effect: self, role: .input(index)) }
    /// The frames of its passes with feedback.
    package var feedback: some LayoutSource { Part(effect: self, role: .feedback(index)) }

    private struct Part: LayoutSource {
        let effect: TemporalEffect
        let role: LayoutBuilder.Role

        var picture: FilmNode { effect.film }
        var size: Size { effect.canvas.size }

        func layout(ofFrame frame: Int, step: Int, unsteady: Set<PictureSource>) -> FrameLayout {
            var builder = LayoutBuilder(
                rootCanvas: effect.rootCanvas, color: effect.color, unsteady: unsteady)
            return builder.finish(
                builder.layout(of: effect, as: role, frame: frame, outlook: .init(frameStep: step)),
                for: effect)
        }
    }
}

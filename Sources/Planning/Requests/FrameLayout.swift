import HalationCore
import HalationPasses

/// A film, or a part of one whose frames are drawn by themselves.
package protocol LayoutSource: Sendable {
    var picture: FilmNode { get }
    var size: Size { get }

    /// What a frame shows, and the source frames that it needs.
    ///
    /// The next frame is expected `step` frames on. No source in `unsteady` is trusted to hide
    /// what lies under it.
    func layout(ofFrame frame: Int, step: Int, unsteady: Set<PictureSource>) -> FrameLayout
}

/// One frame of a composition's tree, without all that is hidden in it. It is known before any
/// source is read, and says which of their frames to read.
package struct FrameLayout: Sendable {
    /// No two ask for the same picture.
    package let requests: [SourceRequest]
    package let temporals: [TemporalRequest]
    package let sounds: [SoundRequest]
    let film: FilmLayout
    let color: ColorPipeline
    /// The effect whose input or feedback it is, unless it is a film's frame.
    let owner: TemporalEffect?

    /// The clips that are drawn, at any depth, from the bottom up.
    package var clips: [PlacedClip] { film.drawnClips }

    /// The sources that were taken to hide others, and whose frames, with these shapes, do not. A
    /// video may change its shape on the way, and a later image may have alpha.
    package func sourcesThatFailToHide(with shapes: [SourceShape?]) -> [PictureSource] {
        film.failingCovers(shapes: shapes).compactMap { $0.clip.picture?.source }
    }
}

/// What a frame needs to be given of an effect's other frames.
package struct TemporalRequest: Sendable {
    package let effect: TemporalEffect
    package let frame: Int
    /// Whether the next is expected to ask for a later frame, an earlier one or the same.
    package let direction: Int
}

/// The sound of a film around one of its frames.
package struct SoundRequest: Sendable {
    package let film: FilmNode
    package let frame: Int
}

/// What is left to run of a chain of effects in one frame, and all that this reads.
struct ChainLayout: Sendable {
    /// The last of them that reads other frames, which stands for all before it. Without a
    /// request, it is the layout's owner.
    var temporal: (effect: TemporalEffect, request: Int?)?
    /// Those after that.
    var effects: ArraySlice<BoundEffect> = []
    /// The clip's own.
    var masks: [BoundMask] = []
    /// False where the rest of the chain runs in another plan.
    var isWhole = true
    /// By their places.
    var sideInputs: [String: ClipLayout] = [:]
    /// The index of the request for the film's sound.
    var sound: Int?

    var isEmpty: Bool { temporal == nil && effects.isEmpty }
}

/// One frame of a film, on a canvas.
struct FilmLayout: Sendable {
    let node: FilmNode
    let canvas: Size
    let clock: EffectClock
    /// The main clip, or the two of a transition. One that draws nothing is nil.
    var main: [ClipLayout?] = []
    var transition: (chain: ChainLayout, clock: EffectClock)?
    /// From the bottom up.
    var layers: [ClipLayout] = []
    /// Whether the lowest layer hides what would lie under it.
    var isCovered = false
    var chain = ChainLayout()

    private var clips: [ClipLayout] { main.compactMap(\.self) + layers }

    fileprivate var drawnClips: [PlacedClip] {
        clips.flatMap { [$0.clip] + ($0.film?.drawnClips ?? []) }
    }

    fileprivate func failingCovers(shapes: [SourceShape?]) -> [ClipLayout] {
        let inner = clips.flatMap { $0.film?.failingCovers(shapes: shapes) ?? [] }
        guard isCovered, let cover = layers.first, case .source(let index) = cover.content,
            !cover.covers(canvas, with: shapes[index])
        else { return inner }
        return inner + [cover]
    }
}

/// One frame of a clip.
struct ClipLayout: Sendable {
    enum Content {
        /// The index of its request.
        case source(Int)
        case color(Color)
        /// A film, and the size that it counts as having when it is fitted.
        indirect case film(FilmLayout, shown: Size)
        case adjustment
        /// What an effect over time has been given stands in for it.
        case kept
    }

    let clip: PlacedClip
    let content: Content
    let clock: EffectClock
    let opacity: Double
    /// The size of the frame that its film was written for.
    let reference: Size
    /// The request for the source's next frame, and how much of that is mixed in.
    var following: (request: Int, fraction: Double)?
    var chain = ChainLayout()

    var film: FilmLayout? { if case .film(let film, _) = content { film } else { nil } }

    /// Whether it is an adjustment that has been given all that lies below it, and shows no other.
    var replacesAllBelow: Bool {
        clip.clip.adjustment && chain.temporal != nil && opacity == 1 && chain.masks.isEmpty
    }

    /// Whether it leaves nothing of the canvas to be seen. `shape` is that of its source's frame.
    func covers(_ canvas: Size, with shape: SourceShape?) -> Bool {
        guard opacity == 1, clip.clip.blend == .normal, clip.animation.masks.isEmpty,
            clip.animation.effects.allSatisfy(\.definition.keepsOpaque),
            let shown = opaqueSize(on: canvas, with: shape)
        else { return false }
        let placement = Placement(clip, shown: shown.vector, in: canvas, at: clock.time)
        return placement.rotation == 0 && placement.area.contains(Rectangle(canvas))
    }

    /// Its displayed size, if it is opaque all over.
    private func opaqueSize(on canvas: Size, with shape: SourceShape?) -> Size? {
        switch content {
        case .adjustment, .kept:
            nil
        case .color(let color):
            color.alpha == 1 ? canvas : nil
        case .film(let film, let shown):
            film.node.timeline.output.background.alpha == 1 ? shown : nil
        case .source:
            shape.flatMap {
                $0.format.pixels.hasAlpha ? nil : clip.picture?.source?.displayedSize(of: $0)
            }
        }
    }
}

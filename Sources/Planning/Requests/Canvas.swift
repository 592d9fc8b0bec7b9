import HalationCore
import HalationTimeline

/// The pixels that a film is drawn on.
struct Canvas {
    let size: Size
    /// Rendered pixels per pixel of the film's timeline.
    let pixelScale: Double
}

extension Canvas {
    /// That of a nested film. It has the largest size that its clip is shown at, so that the clips
    /// in it are scaled once, and the whole need not be.
    init(of film: FilmNode, for clip: PlacedClip, in parent: Canvas, root: Size) {
        let shown = film.size(in: parent.size, fit: clip.clip.fit)
        let factors = clip.largestFactors(of: shown, in: parent.size)
        let most = shown.maxScale(inFrameOf: root)
        let isStretched = (factors.max() - factors.min()) * shown.vector.min() > 3
        let sides =
            isStretched || factors.max() > most
            ? shown.vector * min(factors.max(), most) : shown.vector * factors
        size = Size(pointwiseMax(SIMD2(sides, rounding: .toNearestOrAwayFromZero), .one))
        let output = film.timeline.output
        let reference =
            output.size == nil && output.referenceSize == nil
            ? Double(parent.size.shorterSide) / parent.pixelScale
            : Double(film.shape.referenceSize.shorterSide)
        pixelScale = Double(size.shorterSide) / reference
    }
}

extension PlacedClip {
    /// By how much each side of its content is enlarged where it is largest.
    func largestFactors(of shown: Size, in canvas: Size) -> SIMD2<Double> {
        let placement = Placement(
            self, shown: shown.vector, in: canvas, at: 0, scale: animation.scale.highest)
        return placement.area.extent / clip.kept.extent / shown.vector
    }
}

extension Size {
    /// How much larger a picture of this size may be drawn. A deep zoom shows only a part, and is
    /// not worth drawing all the rest for.
    func maxScale(inFrameOf root: Size) -> Double {
        min(
            2 * (root.vector / vector).max(), Double(Limits.pictureSide) / vector.max(),
            (Double(Limits.picturePixels) / (vector.x * vector.y)).squareRoot())
    }
}

extension FilmNode {
    /// The size that it counts as having when it is fitted to a parent. One that is to fill
    /// the parent has its footage's shape, or there would be nothing for the fit to do.
    func size(in parent: Size, fit: Fit) -> Size {
        keepsShape(in: fit) ? shape.size : parent
    }

    /// Whether it has a shape of its own, and does not take its parent's.
    func keepsShape(in fit: Fit) -> Bool {
        timeline.output.size != nil || (fit != .contain && shape.hasModel)
    }
}

extension Composition {
    /// Each film, with the largest scale that it is drawn at: rendered pixels per timeline pixel.
    package var pixelScales: [(film: FilmNode, pixelScale: Double)] {
        var canvases = [ObjectIdentifier(picture): Canvas(size: size, pixelScale: pixelScale)]
        return films.map { film in
            guard let own = canvases[ObjectIdentifier(film)] else { return (film, 0) }
            for clip in film.clips {
                guard let nested = clip.picture?.film else { continue }
                let canvas = Canvas(of: nested, for: clip, in: own, root: size)
                if canvas.pixelScale > canvases[ObjectIdentifier(nested)]?.pixelScale ?? 0 {
                    canvases[ObjectIdentifier(nested)] = canvas
                }
            }
            return (film, own.pixelScale)
        }
    }
}

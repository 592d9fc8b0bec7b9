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
        let placement = Placement(
            clip, shown: shown.vector, in: parent.size, at: 0, scale: clip.animation.scale.highest)
        let wanted = placement.area.extent / clip.clip.kept.extent
        let factors = wanted / shown.vector
        // A deep zoom shows only a part, and is not worth drawing all the rest for.
        let most = min(
            2 * (root.vector / shown.vector).max(), Double(Limits.pictureSide) / shown.vector.max(),
            (Double(Limits.picturePixels) / Double(shown.area)).squareRoot())
        let isStretched = (factors.max() - factors.min()) * shown.vector.min() > 3
        let sides =
            isStretched || factors.max() > most ? shown.vector * min(factors.max(), most) : wanted
        size = Size(pointwiseMax(SIMD2(sides, rounding: .toNearestOrAwayFromZero), .one))
        let output = film.timeline.output
        let reference =
            output.size == nil && output.referenceSize == nil
            ? Double(parent.size.shorterSide) / parent.pixelScale
            : Double(film.shape.referenceSize.shorterSide)
        pixelScale = Double(size.shorterSide) / reference
    }
}

extension FilmNode {
    /// The size that it counts as having when it is fitted to a parent. One that is to fill
    /// the parent has its footage's shape, or there would be nothing for the fit to do.
    func size(in parent: Size, fit: Fit) -> Size {
        timeline.output.size != nil || (fit != .contain && shape.hasModel) ? shape.size : parent
    }
}

extension Composition {
    /// Each film, with the most rendered pixels that one of its timeline's comes to.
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

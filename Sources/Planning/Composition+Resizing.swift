import HalationCore
import HalationTimeline

extension Composition {
    /// The same film at another size. A preset never makes it larger.
    package func reduced(to resolution: Resolution) throws -> Composition {
        if case .shorterSide(let side) = resolution.form, side >= size.shorterSide { return self }
        let smaller = resolution.size(shapedLike: size)
        try Limits.check(smaller)
        var film = self
        film.size = smaller
        film.pixelScale *= Double(smaller.shorterSide) / Double(size.shorterSide)
        film.timeline.output.referenceSize = timeline.output.referenceSize ?? size
        film.timeline.output.size = Resolution(smaller)
        return film
    }
}

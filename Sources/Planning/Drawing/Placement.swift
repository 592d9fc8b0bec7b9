import Glibc
import HalationCore
import HalationPasses
import HalationTimeline

/// Where a clip lies in the frame at one moment, in the frame's pixels.
struct Placement {
    /// The clip's rectangle before it is turned.
    private(set) var area: Rectangle
    /// The point that it turns about, and the degrees clockwise.
    let pivot: SIMD2<Double>
    let rotation: Double

    /// `shown` is the source's displayed size. `scale` stands in for the clip's own.
    init(
        _ placed: PlacedClip, shown: SIMD2<Double>, in canvas: Size, at time: Double,
        scale: Double? = nil
    ) {
        let (clip, animation) = (placed.clip, placed.animation)
        let extent =
            Self.fitted(shown * clip.kept.extent, clip.fit, in: canvas.vector)
            * (scale ?? animation.scale.value(at: time).x)
        pivot = animation.position.value(at: time).lowHalf * canvas.vector
        rotation = animation.rotation.value(at: time).x.truncatingRemainder(dividingBy: 360)
        area = Rectangle(origin: pivot - clip.anchor * extent, extent: extent)
        // A clip that stands still keeps sharp edges. One that moves must not jump by pixels.
        guard animation.standsStill else { return }
        let origin = (area.origin + 0.5).rounded(.down)
        area = Rectangle(origin: origin, extent: (area.end + 0.5).rounded(.down) - origin)
    }

    private static func fitted(
        _ shape: SIMD2<Double>, _ fit: Fit, in canvas: SIMD2<Double>
    ) -> SIMD2<Double> {
        // An odd last line hangs over the edge, so that the rest is not scaled.
        if all(shape .>= canvas), all(shape .<= canvas + 1) { return shape }
        let ratios = canvas / shape
        let ratio = fit == .cover ? ratios.max() : ratios.min()
        // A bar of one source pixel would look like a fault, and stretching by as much is unseen.
        let slack = max(2, min(ratio, canvas.min() / 100))
        let gap = shape * ratio - canvas
        return fit == .stretch || max(gap.max(), -gap.min()) <= slack ? canvas : shape * ratio
    }

    /// A part of the clip, given as fractions of it.
    func area(of part: Rectangle) -> Rectangle {
        Rectangle(
            origin: area.origin + part.origin * area.extent, extent: part.extent * area.extent)
    }

    /// The upright rectangle around another that has been turned about the pivot.
    func turning(_ rectangle: Rectangle, by degrees: Double) -> Rectangle {
        guard degrees != 0 else { return rectangle }
        let (cosine, sine) = (cos(degrees * .pi / 180), sin(degrees * .pi / 180))
        let offset = rectangle.origin + rectangle.extent / 2 - pivot
        let center =
            pivot + SIMD2(cosine * offset.x - sine * offset.y, sine * offset.x + cosine * offset.y)
        let (width, height) = (rectangle.extent.x, rectangle.extent.y)
        let extent = SIMD2(
            abs(cosine) * width + abs(sine) * height, abs(sine) * width + abs(cosine) * height)
        return Rectangle(origin: center - extent / 2, extent: extent).grown(by: 1)
    }
}

extension Clip {
    /// What its crop leaves, as fractions of its source.
    var kept: Rectangle {
        Rectangle(origin: crop.lowHalf, extent: 1 - crop.lowHalf - crop.highHalf)
    }
}

extension Rectangle {
    /// The rectangle as fractions of another.
    func relative(to other: Rectangle) -> Rectangle {
        Rectangle(origin: (origin - other.origin) / other.extent, extent: extent / other.extent)
    }

    func intersection(_ other: Rectangle) -> Rectangle {
        let low = pointwiseMax(origin, other.origin)
        return Rectangle(origin: low, extent: pointwiseMin(end, other.end) - low)
    }

    func grown(by margin: Double) -> Rectangle {
        Rectangle(origin: origin - margin, extent: extent + 2 * margin)
    }

    /// The whole pixels that both rectangles touch, if there are any.
    func pixels(within other: Rectangle) -> (origin: SIMD2<Int>, size: Size)? {
        let low = (pointwiseMax(origin, other.origin) + 1e-6).rounded(.down)
        let high = (pointwiseMin(end, other.end) - 1e-6).rounded(.up)
        return all(high .> low) ? (SIMD2(low), Size(SIMD2(high - low))) : nil
    }
}

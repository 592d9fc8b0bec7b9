import HalationCore

/// An upright rectangle, in pixels that need not be whole.
package struct Rectangle: Hashable, Sendable {
    package var origin: SIMD2<Double>
    package var extent: SIMD2<Double>

    /// The whole of a picture, in fractions of its sides.
    static let unit = Rectangle(origin: .zero, extent: .one)

    package init(origin: SIMD2<Double>, extent: SIMD2<Double>) {
        self.origin = origin
        self.extent = extent
    }

    package init(_ size: Size) {
        self.init(origin: .zero, extent: size.vector)
    }

    package var end: SIMD2<Double> { origin + extent }

    package func moved(by offset: SIMD2<Double>) -> Rectangle {
        Rectangle(origin: origin + offset, extent: extent)
    }

    package func contains(_ other: Rectangle) -> Bool {
        all(origin .<= other.origin) && all(end .>= other.end)
    }
}

/// The clear sheet that text is drawn on.
package struct TextCanvas: Hashable, Sendable {
    /// Its size in rendered pixels.
    package let size: Size
    /// Its size in the timeline's pixels, in which text is laid out. So a proxy breaks its lines
    /// where the film does.
    package let layout: Size

    /// `pixelScale` is rendered pixels per timeline pixel.
    package init(size: Size, pixelScale: Double) {
        self.size = size
        let sides = (size.vector / pixelScale).rounded(.toNearestOrAwayFromZero)
        layout = Size(SIMD2(sides.clamped(lowerBound: .one, upperBound: SIMD2(repeating: 1e6))))
    }
}

import HalationCore

/// A picture on its way into a pass, through a separable filter with the edges extended.
///
/// A frame's stream gives code values, with alpha from 0 to 1.
package struct Stream: Hashable, Sendable {
    package enum Image: Hashable, Sendable {
        /// One of the source frames, or of the images after them.
        case frame(Int)
        /// The result of the pass with this index.
        case buffer(Int)
    }

    package var image: Image
    /// Whether the pass's rows run along the image's columns.
    package var isTransposed = false
    /// How the pass's columns and rows fall on the image.
    package var across: Axis
    package var down: Axis
    /// The pixel of the pass at which both axes start. Pixels beyond them have no defined value.
    package var origin = SIMD2<Int>.zero

    /// A stream that reads each pixel of an image as it is.
    init(_ image: Image, size: Size) {
        self.image = image
        across = Axis(count: size.width)
        down = Axis(count: size.height)
    }

    /// The axes across and down the pass for one plane of a frame.
    package func axes(forPlane plane: Int, of format: FrameFormat) -> (across: Axis, down: Axis) {
        guard format.pixels.isChroma(plane: plane) else { return (across, down) }
        let shift = format.pixels.chromaShift
        let stored = [(shift.x, format.siting.isLeft), (shift.y, format.siting.isTop)]
        let (first, second) = isTransposed ? (stored[1], stored[0]) : (stored[0], stored[1])
        return (
            across.subsampled(shift: first.0, isCosited: first.1),
            down.subsampled(shift: second.0, isCosited: second.1)
        )
    }

    /// Whether each pixel of the pass is the same pixel of the image.
    package var isAligned: Bool {
        !isTransposed && origin == .zero && across.isIdentity && down.isIdentity
    }
}

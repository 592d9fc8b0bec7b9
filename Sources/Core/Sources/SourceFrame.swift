/// What a clip's source shows at one moment.
package struct SourceFrame: Sendable {
    package let frame: Frame
    package var shape: SourceShape

    package init(_ frame: Frame, patch: SourceShape.Patch? = nil) {
        self.frame = frame
        shape = SourceShape(format: frame.format, patch: patch, pixelAspect: frame.pixelAspect)
    }
}

/// All that planning needs to know of a source frame.
package struct SourceShape: Hashable, Sendable {
    /// Where a frame lies on a larger, clear canvas. Text is drawn so, to cost only the area that
    /// it covers. The frame's outermost pixels must be clear too.
    package struct Patch: Hashable, Sendable {
        package var origin: SIMD2<Int>
        package var canvas: Size

        package init(origin: SIMD2<Int>, canvas: Size) {
            self.origin = origin
            self.canvas = canvas
        }
    }

    package var format: FrameFormat
    package var patch: Patch?
    /// Nil where it is the source's own.
    package var pixelAspect: Rational?

    package init(format: FrameFormat, patch: Patch? = nil, pixelAspect: Rational? = nil) {
        self.pixelAspect = pixelAspect
        self.format = format
        self.patch = patch
    }
}

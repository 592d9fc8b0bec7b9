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

    /// What takes a frame's shake out: a point that is shown is read from this much nearer the
    /// middle, turned about it and moved. Lengths count the stored frame's shorter side as 1.
    package struct Correction: Hashable, Sendable {
        package var zoom: Double
        package var angle: Double
        package var shift: SIMD2<Double>

        package init(zoom: Double, angle: Double, shift: SIMD2<Double>) {
            (self.zoom, self.angle, self.shift) = (zoom, angle, shift)
        }

        /// The same for the picture as it is shown.
        package func upright(from stored: Orientation) -> Correction {
            let signs = SIMD2<Double>(stored.flipsAcross ? -1 : 1, stored.flipsDown ? -1 : 1)
            return Correction(
                zoom: zoom, angle: stored.isMirrored ? -angle : angle,
                shift: (stored.isTransposed ? SIMD2(shift.y, shift.x) : shift) * signs)
        }
    }

    package var format: FrameFormat
    package var correction: Correction?
    package var patch: Patch?
    /// Nil where it is the source's own.
    package var pixelAspect: Rational?

    package init(format: FrameFormat, patch: Patch? = nil, pixelAspect: Rational? = nil) {
        self.pixelAspect = pixelAspect
        self.format = format
        self.patch = patch
    }
}

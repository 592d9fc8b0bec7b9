import HalationCore
import HalationEffects

/// A decoded frame, and the part of it that a clip shows.
package struct SourceView: Sendable {
    /// Which of the plan's source frames it is.
    package var index: Int
    package var format: FrameFormat
    package var orientation = Orientation.upright
    /// The part that is shown, in fractions of the upright picture.
    package var window = Rectangle.unit
    /// Takes the source's own RGB to BT.709, in place of any other conversion.
    package var inputLut: EffectDefinition?
    /// The log that it is in, whatever its tags say.
    package var camera: Camera?
    /// What stabilises its upright picture.
    package var correction: SourceShape.Correction?
    /// The files for mpv that run on its own pixels.
    package var hooks: [(use: EffectUse, clock: EffectClock)] = []

    package init(index: Int, format: FrameFormat) {
        self.index = index
        self.format = format
    }

    /// Whether its picture, in the working space, may lie beyond 0 to 1.
    package var exceedsSDR: Bool { inputLut == nil && (format.color.exceedsSDR || camera != nil) }

    /// Whether its tags say what its RGB means.
    var isAsTagged: Bool { inputLut == nil && camera == nil }

    var isPremultiplied: Bool { format.pixels.hasAlpha && format.color.alpha == .premultiplied }
}

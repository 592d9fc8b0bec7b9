import HalationCore
import HalationEffects

/// An effect with its parameters' values for one frame.
package struct EffectUse: Sendable {
    /// What a `sampler2D` shows, other than a still.
    package enum Sampled: Sendable {
        /// The effect's own input.
        case input
        case source(SourceView)
        case drawn(Picture)
        /// A row whose first pixel is read at 0, and whose last at 1.
        case curve(Texels)
    }

    package let definition: EffectDefinition
    /// One for each of the file's slots. Lengths are in timeline pixels.
    package var arguments: [SIMD4<Double>]
    /// The indices of those that change from frame to frame.
    package var animated: [Int] = []
    /// By the names of its parameters.
    package var sampled: [String: Sampled] = [:]
    package var sound = SoundWindow.silence
    /// Without one, it sees its own frame at every offset, and its feedback is clear.
    package var history: FrameHistory?

    /// The effect with the given values, or else with its defaults.
    package init(_ definition: EffectDefinition, arguments: [SIMD4<Double>]? = nil) {
        self.definition = definition
        self.arguments = arguments ?? definition.file.parameters.flatMap(\.initials)
    }

    /// The slots of each parameter, by its name.
    var slots: [String: Range<Int>] {
        var end = 0
        return definition.file.parameters.reduce(into: [:]) { slots, parameter in
            slots[parameter.name] = end..<end + parameter.initials.count
            end += parameter.initials.count
        }
    }

    /// The first number of each parameter.
    var numbers: [String: Double] { slots.mapValues { arguments[$0.lowerBound].x } }
}

/// What an effect is given of other frames.
package struct FrameHistory: Sendable {
    /// The effect's input in one frame, premultiplied, and in linear light if it asks for that.
    package struct Input: Sendable {
        package let buffer: any PassBuffer
        package let isOpaque: Bool

        package init(_ buffer: any PassBuffer, isOpaque: Bool) {
            (self.buffer, self.isOpaque) = (buffer, isOpaque)
        }
    }

    /// By their offsets. There are none if the effect is given its input as any other is.
    package var inputs: [Int: Input] = [:]
    /// What the frame before left in the passes with feedback, by their names.
    package var previous: [String: any PassBuffer] = [:]
    /// What this frame leaves in them, if that has been drawn already.
    package var current: [String: any PassBuffer] = [:]

    package init() {}
}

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

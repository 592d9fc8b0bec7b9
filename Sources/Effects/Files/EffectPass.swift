import HalationCore

/// A buffer that an effect fills before its entry point runs:
///
///     #pragma pass bright = highlights scale 0.5
///     #pragma pass glow = blur(bright, radius)
package struct EffectPass: Sendable {
    package enum Work: Sendable {
        case function(String)
        /// The entry point of code that is compiled by itself, as a tab of Shadertoy's is.
        case part(EffectFile)
        /// The engine's Gaussian of an earlier picture. Sigma is a parameter's name or a number.
        case blur(String, sigma: String)
        case reduction(Reduction, of: String)
        case histogram(String, bins: Int)
    }

    /// In the order of `operation` in `reduce.glsl`.
    package enum Reduction: String, CaseIterable, Sendable {
        case mean, min, max
    }

    /// How many frames before each block a run of feedback starts.
    package enum Memory: Comparable, Sendable {
        case frames(Int)
        case all

        /// A run warms up for no more than a few blocks, even at a high frame rate.
        package static let limit = 3_600
    }

    package let name: String
    package let work: Work
    /// Its size as a fraction of the picture's, unless it has a width and a height of its own.
    package internal(set) var scale = 1.0
    package internal(set) var sides: [SizeFormula]?
    /// Whether its fourth number is like the others, and no alpha.
    package internal(set) var isData = false
    package internal(set) var isFloat = false
    package internal(set) var hasMipmaps = false
    package internal(set) var iterations = 1
    /// Set if the next frame reads it.
    package internal(set) var memory: Memory?

    /// The name under which code reads what the frame or the iteration before left in a pass.
    package static func previousName(of name: String) -> String { previousPrefix + name }
    package static let previousPrefix = "halationPrevious"

    /// The file's function that fills the buffer, if one does.
    package var function: String? { if case .function(let name) = work { name } else { nil } }
    package var part: EffectFile? { if case .part(let file) = work { file } else { nil } }

    /// The picture that the engine fills the buffer from, if it does.
    package var operand: String? {
        switch work {
        case .blur(let name, _), .reduction(_, let name), .histogram(let name, _): name
        case .function, .part: nil
        }
    }

    /// Whether it is read again after it is filled, and so cannot fuse into its reader.
    package var recurs: Bool { memory != nil || iterations > 1 }

    /// What fills the buffer, in words.
    var summary: String {
        let filling =
            switch work {
            case .function(let name) where !name.hasPrefix(Adaptation.prefix): name
            case .function, .part: "its own code"
            case .blur(let picture, let sigma): "\(picture), blurred by \(sigma)"
            case .reduction(let reduction, let picture): "the \(reduction) of \(picture)"
            case .histogram(let picture, let bins): "a histogram of \(picture) in \(bins) bins"
            }
        let options: [(Bool, String)] = [
            (scale != 1, "at \(scale) of the size"), (sides != nil, "at a size of its own"),
            (iterations > 1, "\(iterations) times"), (memory != nil, "with feedback"),
        ]
        return ([filling] + options.filter(\.0).map(\.1)).joined(separator: ", ")
    }
}

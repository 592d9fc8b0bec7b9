import HalationCore
import HalationEffects

/// The shape of one pass's code: which effects run, and what feeds each. It holds no values,
/// so animating a parameter never compiles a shader.
package struct Program: Hashable, Sendable {
    /// Where a colour comes from.
    enum Operand: Hashable {
        /// An earlier stage's result at this pixel.
        case stage(Int)
        /// One of the pass's streams at this pixel. Those from buffers are premultiplied.
        case stream(Int, isPremultiplied: Bool)
        /// One of the pass's textures, anywhere. The slot takes `uv` to its coordinates, and the
        /// next one holds the size of what `uv` covers, and the texture's own.
        case texture(Int, slot: Int, alpha: Alpha)
        /// The texture with a picture's smaller levels. The two slots are a sampler's `toLevels`
        /// and `levelSizes`.
        case levels(Int, slot: Int, alpha: Alpha)
    }

    /// What the fourth number of a buffer's pixels is.
    enum Alpha {
        /// An alpha, by which the colours are premultiplied.
        case weight
        /// An alpha, by which the colours are weighed only as they are read.
        case straight
        /// Data like the other three.
        case data
        /// An alpha that is known to be 1.
        case opaque
    }

    /// What a stage's code is told of its colours.
    struct ColorContext: Hashable {
        /// The curve of `toLinear` and `fromLinear`. Only the engine's own steps have another.
        var transfer = Transfer.sdr
        var isFilmHDR = false
        /// Whether values beyond 0 to 1 are light to keep.
        var isInputHDR = false
    }

    /// One run of one function of an effect file.
    struct Stage: Hashable {
        var file: EffectFile
        var function: String
        var color: ColorContext
        /// The first of its slots among the pass's values.
        var slot: Int
        /// The argument of a `color` function.
        var pixel: Operand?
        var pictures: [String: Operand] = [:]
        var levels: [String: Operand] = [:]
        var table: Int?
    }

    var stages: [Stage] = []
    var result = Operand.stage(0)
    /// Whether the result is premultiplied, as it is for a picture's buffer.
    var premultiplies = false
    package internal(set) var valueCount = 1
    package internal(set) var streamCount = 0
    package internal(set) var textureCount = 0
    package internal(set) var tableCount = 0

    /// The one user's file in it, which an error with no place of its own must be about.
    var onlyFile: EffectFile? {
        let files = Set(stages.map(\.file).filter { !$0.isCore })
        return files.count == 1 ? files.first : nil
    }

    /// Set if it is one of mpv's compute hooks, which stores its pixels itself.
    package var workgroup: Workgroup? { stages.lazy.compactMap(\.file.workgroup).first }

    package var hasLoops: Bool { stages.contains(where: \.file.hasLoops) }

    /// Whether the code is short enough for a renderer to repeat it for each pixel of a block.
    package var isLight: Bool {
        textureCount == 0 && !hasLoops
            && !stages.contains { $0.file.hasArrays || $0.file.isAdapted }
            && stages.reduce(0) { $0 + $1.file.code.nameCount + 1 } < 400
    }
}

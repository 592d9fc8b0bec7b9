import HalationCore
import HalationEffects

/// One dispatch: a program run for every pixel.
package struct Pass: Hashable, Sendable {
    package enum Work: Hashable, Sendable {
        case shading
        /// Each row counts the numbers in `histogramRows` rows of the first texture, with a column
        /// for each equal step from 0 to 1.
        case counting
        /// Its buffer is there already, and is read only as a texture.
        case given(GivenBuffer)
    }

    package static let histogramRows = 16

    package var size: Size
    package var work = Work.shading
    /// Whether its buffer has whole floats, and not halves.
    package var isFloat = false
    package var program = Program()
    /// The parameters of all the program's effects.
    package var values: [SIMD4<Float>] = []
    /// Those that are likely to differ in the next frame, so that no code should be built on them.
    package var changingSlots: [Int] = []
    /// Pictures that are resampled to the pass's own pixels.
    package var streams: [Stream] = []
    /// The buffers that the program samples anywhere, bilinearly.
    package var textures: [Int] = []
    package var tables: [LookupTable] = []

    package var given: (any PassBuffer)? {
        if case .given(let given) = work { given.buffer } else { nil }
    }

    var buffers: [Int] {
        textures
            + streams.compactMap { if case .buffer(let index) = $0.image { index } else { nil } }
    }
}

/// A buffer from an earlier plan, compared by identity.
package struct GivenBuffer: Hashable, Sendable {
    let buffer: any PassBuffer

    package static func == (left: Self, right: Self) -> Bool { left.buffer === right.buffer }

    package func hash(into hasher: inout Hasher) {
        hasher.combine(buffer.serial)
    }
}

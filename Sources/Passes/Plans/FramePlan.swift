import HalationCore
import HalationEffects

/// All the work that makes one frame from its decoded source frames, as plain values.
///
/// Each pass but the last fills a buffer of premultiplied RGBA, which later passes read. The last
/// writes the frame. A plan with no passes means that one of the source frames is the result.
package struct FramePlan: Hashable, Sendable {
    package var passes: [Pass]
    package var format: FrameFormat
    /// Whether 8-bit samples are dithered, as they are wherever values fall between them.
    package var dithers = false
    /// The source frame that is the result, if there are no passes.
    package var untouchedSource: Int?
    /// The images that its effects read. Streams count them on from the last source frame.
    var images: [EffectImage] = []
    /// The passes whose buffers are handed back, for later plans to be given.
    package var kept: [Int] = []

    /// The passes that are drawn.
    package var dispatches: [Pass] { passes.filter { $0.given == nil } }

    /// All the frames that its streams read.
    package func frames(from sources: [Frame]) -> [Frame] { sources + images.map(\.frame) }

    /// Whether later passes read a pass's buffer as a stream, and whether as a texture.
    package func reading(ofBuffer index: Int) -> (isStreamed: Bool, isSampled: Bool) {
        let later = passes[(index + 1)...]
        return (
            later.contains { $0.streams.contains { $0.image == .buffer(index) } },
            kept.contains(index) || later.contains { $0.textures.contains(index) }
        )
    }

    /// The same plan, in which a stream that filters across also does the filtering down that the
    /// pass before it was for. Nothing may then read that pass.
    package var joiningFilters: FramePlan {
        var plan = self
        for (index, pass) in passes.dropLast().enumerated() where pass.program.stages.isEmpty {
            guard let first = pass.streams.first, case .buffer = first.image,
                first.across.isIdentity,
                let reader = passes[index + 1].streams.firstIndex(where: {
                    $0.image == .buffer(index) && $0.down == Axis(count: first.down.count)
                })
            else { continue }
            plan.passes[index + 1].streams[reader].image = first.image
            plan.passes[index + 1].streams[reader].down = first.down
        }
        return plan
    }

    /// The same plan, in which the last pass leaves its code values in a buffer, and a new one only
    /// writes them to the frame. That buffer needs whole floats.
    package var writingApart: FramePlan {
        var copy = Pass(size: format.size, values: [.zero])
        copy.streams = [Stream(.buffer(passes.count - 1), size: format.size)]
        copy.program = Program(result: .stream(0, isPremultiplied: false), streamCount: 1)
        var plan = self
        plan.passes.append(copy)
        return plan
    }

    /// The buffers that nothing reads after the pass at `index`.
    package func buffersFreed(after index: Int) -> [Int] {
        Set(passes[index].buffers).subtracting(passes[(index + 1)...].flatMap(\.buffers)).sorted()
    }
}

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

/// Two are equal only if they are one.
package struct GivenBuffer: Hashable, Sendable {
    let buffer: any PassBuffer

    package static func == (left: Self, right: Self) -> Bool { left.buffer === right.buffer }

    package func hash(into hasher: inout Hasher) {
        hasher.combine(buffer.serial)
    }
}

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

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

    /// The passes that are drawn, which are all but the given ones.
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

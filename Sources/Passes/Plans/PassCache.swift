import HalationCore

/// Keeps the buffers that come out the same from frame to frame, so that a large photograph over
/// a video is shrunk, and a title blurred, only once.
package struct PassCache<Buffer> {
    /// All that decides what a pass leaves, and the forms in which it is read.
    package struct Key: Hashable, Sendable {
        let pass: Pass
        let serials: [Int]
        let inputs: [Int]
        let isStreamed: Bool
        let isSampled: Bool
    }

    /// What to do with one pass.
    package enum Work {
        /// Nothing reads it.
        case skip
        case reuse(Buffer)
        /// Draw it, and if there is a key, `keep` it.
        case draw(keepingAs: Key?)
    }

    /// A number for each of the last frame's keys, which stays the same for as long as that does.
    private var numbers: [Key: Int] = [:]
    private var count = 0
    private var kept: [Key: Buffer] = [:]

    package init() {}

    /// The work for each of the next frame's passes. Buffers that it has no use for are dropped.
    package mutating func work(for plan: FramePlan, from sources: [Frame]) -> [Work] {
        // Such plans come between those of frames, which are not to lose what they have in common.
        guard plan.kept.isEmpty else { return Self.work(keeping: plan) }
        let previous = numbers
        numbers = [:]
        var keys: [Key] = []
        for (index, pass) in plan.passes.enumerated() {
            let reading = plan.reading(ofBuffer: index)
            let serials = pass.streams.compactMap {
                if case .frame(let frame) = $0.image { sources[frame].serial } else { nil }
            }
            // A key must not keep a given buffer alive.
            let key = Key(
                pass: pass.given == nil ? pass : Pass(size: pass.size),
                serials: pass.given.map { [$0.serial] } ?? serials,
                inputs: pass.buffers.compactMap { numbers[keys[$0]] },
                isStreamed: reading.isStreamed, isSampled: reading.isSampled)
            count += 1
            numbers[key] = previous[key] ?? count
            keys.append(key)
        }
        kept = kept.filter { numbers[$0.key] != nil }
        var work = Array(repeating: Work.skip, count: keys.count - 1) + [.draw(keepingAs: nil)]
        for index in keys.indices.reversed() {
            guard case .draw(let own) = work[index] else { continue }
            let changes = own == nil && (index == keys.count - 1 || previous[keys[index]] == nil)
            for input in plan.passes[index].buffers {
                if case .draw(_?) = work[input] { continue }
                // Only the last steady buffer of a chain is worth its memory.
                let isWorthKeeping =
                    changes && previous[keys[input]] != nil && plan.passes[input].given == nil
                work[input] =
                    kept[keys[input]].map(Work.reuse)
                    ?? .draw(keepingAs: isWorthKeeping ? keys[input] : nil)
            }
        }
        return work
    }

    private static func work(keeping plan: FramePlan) -> [Work] {
        var needed = Set(plan.kept + [plan.passes.count - 1])
        for index in plan.passes.indices.reversed() where needed.contains(index) {
            needed.formUnion(plan.passes[index].buffers)
        }
        return plan.passes.indices.map { needed.contains($0) ? .draw(keepingAs: nil) : .skip }
    }

    package mutating func keep(_ buffer: Buffer, as key: Key) {
        kept[key] = buffer
    }
}

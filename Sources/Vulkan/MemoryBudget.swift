import HalationCore
import HalationPasses

/// Keeps the frames in flight, with the images that outlast them, within a fraction of a device's
/// memory. One frame is always let through.
final class MemoryBudget: Sendable {
    private let limit: Int
    private let taken = Guarded((inFlight: 0, lasting: 0))

    init(byteLimit: Int) {
        limit = byteLimit
    }

    var lastingBytes: Int { taken.current.lasting }

    /// Blocks until there is room, and holds it while `work` runs.
    func holding<Value>(_ byteCount: Int, _ work: () throws -> Value) rethrows -> Value {
        taken.wait(
            until: { $0.inFlight == 0 || $0.inFlight + $0.lasting + byteCount <= limit },
            then: { $0.inFlight += byteCount })
        defer { taken.withLock { $0.inFlight -= byteCount } }
        return try work()
    }

    /// Counts an image that later frames need. It never waits, since only they can free it.
    func keep(_ byteCount: Int) {
        taken.withLock { $0.lasting += byteCount }
    }

    func release(_ byteCount: Int) {
        taken.withLock { $0.lasting -= byteCount }
    }
}

extension FramePlan {
    /// About how much of a device's memory it takes. Its sources, its result and the most buffers
    /// that are alive at once are `passing`. The images that it keeps or is given are `lasting`.
    package func deviceBytes(from frames: [Frame]) -> (passing: Int, lasting: Int) {
        func lasts(_ index: Int) -> Bool { passes[index].given != nil || kept.contains(index) }
        func bytes(_ indices: [Int]) -> Int {
            indices.reduce(0) { $0 + passes[$1].size.imageBytes(isFloat: passes[$1].isFloat) }
        }
        var (alive, most) = (0, 0)
        for index in passes.indices.dropLast() {
            if !lasts(index) { alive += bytes([index]) }
            most = max(most, alive)
            alive -= bytes(buffersFreed(after: index).filter { !lasts($0) })
        }
        return (
            frames.reduce(most + format.byteCount) { $0 + $1.format.byteCount },
            bytes(passes.indices.filter(lasts))
        )
    }
}

extension Size {
    /// A pass's buffer has four half or whole floats a pixel.
    func imageBytes(isFloat: Bool) -> Int { area * (isFloat ? 16 : 8) }
}

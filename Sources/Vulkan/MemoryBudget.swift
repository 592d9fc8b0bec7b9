import HalationCore
import HalationPasses

/// Keeps the frames in flight within a share of a device's memory. One is always let through.
final class MemoryBudget: Sendable {
    private let limit: Int
    private let taken = Guarded(0)

    init(byteLimit: Int) {
        limit = byteLimit
    }

    /// Blocks until there is room, and holds it while `work` runs.
    func holding<Value>(_ byteCount: Int, _ work: () throws -> Value) rethrows -> Value {
        taken.wait(until: { $0 == 0 || $0 + byteCount <= limit }, then: { $0 += byteCount })
        defer { taken.withLock { $0 -= byteCount } }
        return try work()
    }
}

extension FramePlan {
    /// About how much of a device's memory it takes: its sources, its result, and the most buffers
    /// that are alive at once, at four half floats a pixel.
    func deviceBytes(from frames: [Frame]) -> Int {
        var (alive, most) = (0, 0)
        for index in passes.indices.dropLast() {
            alive += passes[index].size.area * 8
            most = max(most, alive)
            alive -= buffersFreed(after: index).reduce(0) { $0 + passes[$1].size.area * 8 }
        }
        return frames.reduce(most + format.byteCount) { $0 + $1.format.byteCount }
    }
}

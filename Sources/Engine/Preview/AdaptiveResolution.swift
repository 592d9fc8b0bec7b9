/// Chooses how far to lower a preview's resolution, from what its frames cost.
struct AdaptiveResolution {
    /// The sides of a frame, as a fraction of those that were asked for.
    var scale: Double { Self.scales[level] }

    private var level = 0
    /// Recent averages, as fractions of a frame's time.
    private var load = (decoding: 0.0, rendering: 0.0)
    private var lateCount = 0
    private var lastLate = -Double.infinity
    private var lastChange = -Double.infinity

    /// Each has about half the pixels of the one before.
    private static let scales = [1, 0.75, 0.5, 0.375, 0.25]

    func isBehind(at now: Double) -> Bool { now - lastLate < 1 }

    mutating func noteLate(_ count: Int, at now: Double) {
        guard count > 0 else { return }
        (lateCount, lastLate) = ((isBehind(at: now) ? lateCount : 0) + count, now)
    }

    /// Takes what one frame cost, as fractions of a frame's time.
    mutating func note(decoding: Double, rendering: Double, at now: Double) {
        load.decoding += (decoding - load.decoding) / 4
        load.rendering += (rendering - load.rendering) / 4
        // One hiccup is no reason, and a smaller picture does not help a slow decoder.
        if lateCount >= 3, isBehind(at: now), load.rendering > 0.2, now - lastChange > 0.3 {
            move(to: min(level + 1, Self.scales.count - 1), at: now)
        } else if level > 0, now - max(lastLate, lastChange) > 3,
            load.decoding + load.rendering * growth(to: level - 1) < 0.7
        {
            move(to: level - 1, at: now)
        }
    }

    private func growth(to other: Int) -> Double {
        Self.scales[other] * Self.scales[other] / (scale * scale)
    }

    private mutating func move(to other: Int, at now: Double) {
        load.rendering *= growth(to: other)
        (level, lateCount, lastChange) = (other, 0, now)
    }
}

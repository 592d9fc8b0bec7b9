/// Mixes a film's sound, a block at a time.
///
///     main clips ─┬────────────────────▶ + ─▶ level ─▶ limiter ─▶ `next()`
///                 └▶ ducking ─▶ layers ──┘
///
/// Ducking and the limiter each look a block ahead by reading early, so nothing is late.
struct SoundMixer {
    /// What is done to the sum of the clips.
    struct Level {
        var gain: Float = 1
        /// The highest sample that may come out.
        var ceiling: Float = 1
    }

    private static let blockLength = Sound.rate / 10

    private let gain: Float
    private let group: ThreadGroup
    private var main: SoundBus
    private var layers: SoundBus
    private var ducking: Ducking?
    private var limiter: Limiter
    private var remaining: Range<Int>
    /// The main clips' block that waits for its layers, and where the one after it starts.
    private var waiting: [Sound.Sample] = []
    private var position: Int

    /// A mixer for some of a film's samples. `parts` are in order of their starts.
    init(_ parts: [SoundPart], samples: Range<Int>, level: Level, log: WorkLog, group: ThreadGroup)
    {
        gain = level.gain
        self.group = group
        main = SoundBus(parts.filter { !$0.isLayer }, log: log, group: group)
        layers = SoundBus(parts.filter(\.isLayer), log: log, group: group)
        ducking = parts.contains { $0.placed.clip.duck > 0 } ? Ducking() : nil
        limiter = Limiter(ceiling: level.ceiling)
        remaining = samples
        // It starts early enough to have heard all that still lowers the first sample's gain.
        let start = samples.lowerBound - limiter.memory - (ducking?.envelope.memory ?? 0)
        position = max(start, 0) / Self.blockLength * Self.blockLength
    }

    /// The highest sample so far, before the limiter.
    var peak: Float { limiter.peak }

    /// The next block of the mix, or nil after the last.
    mutating func next() throws -> [Sound.Sample]? {
        while !remaining.isEmpty {
            try group.checkCancellation()
            let start = position - 2 * Self.blockLength
            let block = try advance()
            let wanted = (start..<start + block.count).clamped(to: remaining)
            guard !wanted.isEmpty else { continue }
            remaining = wanted.upperBound..<remaining.upperBound
            return Array(block[wanted.moved(by: -start)])
        }
        return nil
    }

    /// Reads the main clips' block at `position`, and returns the finished one from two before.
    private mutating func advance() throws -> [Sound.Sample] {
        var mix = waiting
        let start = position - Self.blockLength
        waiting = Array(repeating: .zero, count: Self.blockLength)
        try main.add(to: &waiting, from: position, ducking: nil)
        ducking?.listen(to: waiting, from: position)
        position += Self.blockLength
        guard !mix.isEmpty else { return [] }
        ducking?.envelope.forget(before: start)
        try layers.add(to: &mix, from: start, ducking: ducking?.envelope)
        if gain != 1 {
            for index in mix.indices {
                mix[index].scale(by: gain)
            }
        }
        return limiter.limit(mix, from: start)
    }
}

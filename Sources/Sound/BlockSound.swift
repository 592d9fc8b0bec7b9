import HalationCore

/// Sound that can only be worked out a block after another, since each depends on those before.
protocol BlockSource {
    var channels: Int { get }
    /// How many samples before a block still count in it.
    var memory: Int { get }
    /// How many blocks after it starts the first one comes, since it reads so far ahead.
    var latency: Int { get }

    /// Forgets all that it has heard.
    mutating func restart()
    /// Takes in the block at `start`, and returns the one that is `latency` blocks before it.
    mutating func advance(from start: Int) throws -> Samples
}

/// Gives any samples of a block source, by starting it early enough to have heard all that counts.
final class BlockSound<Source: BlockSource>: SoundStream {
    private(set) var source: Source
    private let group: ThreadGroup
    /// The next block for the source to take in.
    private var next: Int?
    /// At a speed of 16, a stretch steps back by about a second.
    private var recent = RecentPieces(capacity: 16)

    init(_ source: Source, group: ThreadGroup) {
        self.source = source
        self.group = group
    }

    var channels: Int { source.channels }

    func read(_ range: Range<Int>) throws -> Samples {
        try gather(range, fromPiecesOf: Sound.blockLength) { try recent.piece($0, orMake: block) }
    }

    func forget() {
        (next, recent) = (nil, RecentPieces(capacity: recent.capacity))
    }

    private func block(_ number: Int) throws -> Samples {
        guard number >= 0 else { return Samples(channels: channels) }
        let first = max(number - source.memory.dividedRoundingUp(by: Sound.blockLength), 0)
        let last = number + source.latency
        // After a failure it is not known how far the source has come.
        var position = next.take() ?? -1
        if !(first...last).contains(position) {
            source.restart()
            position = first
        }
        var samples = Samples(channels: channels)
        for block in position...last {
            try group.checkCancellation()
            samples = try source.advance(from: block * Sound.blockLength)
        }
        next = last + 1
        return samples
    }
}

extension Sound {
    static let blockLength = rate / 10
}

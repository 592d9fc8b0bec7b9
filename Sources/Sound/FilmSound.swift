import HalationCore
import HalationPlanning

/// A film's finished sound, for an export or a preview.
///
///     mix ─▶ effects ─▶ level ─▶ limiter
package final class FilmSound: SoundStream {
    /// What is done to the sum of the clips.
    package struct Level: Sendable {
        var gain: Float = 1
        /// The highest sample that may come out.
        var ceiling: Float = 1
        /// Whether that also holds for the wave between its samples.
        var holdsTruePeaks = false

        /// No gain, and a ceiling at full scale.
        package static let unchanged = Level()
    }

    private let master: BlockSound<Master>

    /// With no `mix`, it is silence.
    package init(
        _ mix: SoundMix?, in layout: ChannelLayout, level: Level = .unchanged, warnings: WarningLog,
        group: ThreadGroup
    ) throws {
        let readers = SoundReaders(layout: layout, warnings: warnings, group: group)
        master = BlockSound(
            Master(input: try mix.map(readers.stream), channels: layout.count, level: level),
            group: group)
    }

    package var channels: Int { master.channels }

    /// The highest peak so far, before the limiter.
    var peak: Float { master.source.limiter.peak }

    package func read(_ range: Range<Int>) throws -> Samples { try master.read(range) }

    /// Hands over some samples, a block at a time.
    package func play(_ range: Range<Int>, to take: (Samples) throws -> Void) throws {
        for start in stride(from: range.lowerBound, to: range.upperBound, by: Sound.blockLength) {
            try take(read(start..<min(start + Sound.blockLength, range.upperBound)))
        }
    }
}

private struct Master: BlockSource {
    let input: (any SoundStream)?
    let channels: Int
    let level: FilmSound.Level
    private(set) var limiter: Limiter

    init(input: (any SoundStream)?, channels: Int, level: FilmSound.Level) {
        self.channels = channels
        self.input = input
        self.level = level
        limiter = Limiter(ceiling: level.ceiling, holdsTruePeaks: level.holdsTruePeaks)
    }

    var memory: Int { limiter.memory }
    var latency: Int { 1 }

    mutating func restart() {
        limiter = Limiter(ceiling: level.ceiling, holdsTruePeaks: level.holdsTruePeaks)
    }

    mutating func advance(from start: Int) throws -> Samples {
        var block =
            try input?.read(start..<start + Sound.blockLength)
            ?? Samples(silence: Sound.blockLength, channels: channels)
        if level.gain != 1 { block.scale(0..<block.count) { [level] _ in level.gain } }
        return try limiter.limit(block, from: start)
    }
}

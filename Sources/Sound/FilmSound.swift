import HalationCore
import HalationPlanning

/// A film's finished sound, for an export or a preview.
///
///     mix ─▶ level ─▶ limiter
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
        _ mix: SoundMix?, level: Level = .unchanged, warnings: WarningLog, group: ThreadGroup
    ) {
        let readers = SoundReaders(warnings: warnings, group: group)
        master = BlockSound(Master(input: mix.map(readers.stream), level: level), group: group)
    }

    /// The highest peak so far, before the limiter.
    var peak: Float { master.source.limiter.peak }

    package func read(_ range: Range<Int>) throws -> [Sound.Sample] { try master.read(range) }

    /// Hands over some samples, a block at a time.
    package func play(_ range: Range<Int>, to take: ([Sound.Sample]) throws -> Void) throws {
        for start in stride(from: range.lowerBound, to: range.upperBound, by: Sound.blockLength) {
            try take(read(start..<min(start + Sound.blockLength, range.upperBound)))
        }
    }
}

private struct Master: BlockSource {
    let input: (any SoundStream)?
    let level: FilmSound.Level
    private(set) var limiter: Limiter

    init(input: (any SoundStream)?, level: FilmSound.Level) {
        self.input = input
        self.level = level
        limiter = Limiter(ceiling: level.ceiling, holdsTruePeaks: level.holdsTruePeaks)
    }

    var memory: Int { limiter.memory }
    var latency: Int { 1 }

    mutating func restart() {
        limiter = Limiter(ceiling: level.ceiling, holdsTruePeaks: level.holdsTruePeaks)
    }

    mutating func advance(from start: Int) throws -> [Sound.Sample] {
        var block = try input?.read(start..<start + Sound.blockLength) ?? Sound.silentBlock
        if level.gain != 1 {
            for index in block.indices {
                block[index].scale(by: level.gain)
            }
        }
        return try limiter.limit(block, from: start)
    }
}

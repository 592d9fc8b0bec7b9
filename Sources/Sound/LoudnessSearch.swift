import Glibc
import HalationCore
import HalationMedia
import HalationPlanning

/// Finds the level that brings a film to a loudness.
package struct LoudnessSearch: Sendable {
    /// In LUFS.
    private let target: Double

    private static let loudnessRange = -50.0...(-5)
    /// EBU R 128 keeps peaks 1 dB under full scale, which leaves room for a lossy encoder.
    private static let ceiling = Float(pow(10, -1.0 / 20))
    /// How many LU from its target the search for a gain stops, and how many deserve a warning.
    private static let aim = 0.1
    private static let tolerance = 0.5
    /// Past this many decibels into the limiter, more gain only ruins the sound.
    private static let mostLimiting = 30.0
    private static let mostTrials = 8

    package init(target: Double) throws {
        guard Self.loudnessRange.contains(target) else {
            let (low, high) = (Self.loudnessRange.lowerBound, Self.loudnessRange.upperBound)
            throw HalationError(
                .invalidSettings,
                "the loudness must be from \(low.formatted(upTo: 0)) to \(high.formatted(upTo: 0)) "
                    + "LUFS, such as -14, not \(target.formatted(upTo: 2))")
        }
        self.target = target
    }

    /// The level for a mix. All of it is measured, whatever part is exported, so that all its parts
    /// get one gain.
    ///
    /// The limiter takes back some of any gain that sets it to work, so the film is then mixed and
    /// measured again until it is right.
    package func level(
        for mix: SoundMix?, warnings: WarningLog, group: ThreadGroup
    ) throws -> FilmSound.Level {
        func measure(at level: FilmSound.Level) throws -> (loudness: Double, peak: Float)? {
            let sound = FilmSound(mix, level: level, warnings: warnings, group: group)
            let meter = try LoudnessMeter()
            try sound.play(0..<(mix?.sampleCount ?? 0), to: meter.add)
            return try meter.finish().map { ($0, sound.peak) }
        }
        return try search(by: measure) { try warnings.add(HalationError(.invalidSettings, $0)) }
    }

    private func search(
        by measure: (FilmSound.Level) throws -> (loudness: Double, peak: Float)?,
        warn: (String) throws -> Void
    ) throws -> FilmSound.Level {
        func level(_ decibels: Double) -> FilmSound.Level {
            FilmSound.Level(gain: Float(pow(10, decibels / 20)), ceiling: Self.ceiling)
        }
        guard let plain = try measure(FilmSound.Level(ceiling: .infinity)) else {
            try warn(
                "the sound is silent or shorter than 0.4 s, so its loudness stays as it is")
            return .unchanged
        }
        let first = target - plain.loudness
        // In a very quiet mix, the gain also lifts what was under the meter's gate into its view.
        let isClearOfGate = plain.loudness > LoudnessMeter.gate + 20
        if isClearOfGate, plain.peak * level(first).gain <= Self.ceiling { return level(first) }

        var (gain, loudness) = (0.0, plain.loudness)
        var next = first
        for trial in 0..<Self.mostTrials {
            let measured = try measure(level(next))?.loudness ?? LoudnessMeter.gate
            let slope =
                trial == 0 ? 1 : ((measured - loudness) / (next - gain)).clamped(to: 0.05...1)
            (gain, loudness) = (next, measured)
            next = min(gain + (target - loudness) / slope, first + Self.mostLimiting)
            if abs(target - loudness) <= Self.aim || next == gain { break }
        }
        if abs(target - loudness) > Self.tolerance {
            try warn(
                "the sound comes to \(loudness.formatted(upTo: 1)) LUFS: its peaks leave no room "
                    + "for \(target.formatted(upTo: 1))")
        }
        return level(gain)
    }
}

import Glibc
import HalationCore
import HalationMedia
import HalationPlanning

/// Finds the level that brings a film to a loudness.
package struct LoudnessSearch: Sendable {
    private typealias Measurement = (loudness: Double, peak: Float)

    /// In LUFS.
    private let target: Double

    private static let loudnessRange = -50.0...(-5)
    /// EBU R 128 keeps true peaks 1 dB under full scale.
    private static let ceiling = Float(pow(10, -1.0 / 20))
    /// How many LU from its target the search for a gain stops, and how many deserve a warning.
    private static let aim = 0.1
    private static let tolerance = 0.5
    /// Past this many decibels into the limiter, more gain only ruins the sound.
    private static let maxLimiting = 30.0
    private static let maxTrials = 8
    /// No encoder raises a peak by more than this factor.
    private static let maxOvershoot: Float = 2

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
    /// measured again until it is right. A lossy codec raises peaks, and so gets a lower ceiling.
    package func level(
        for mix: SoundMix?, as output: AudioTarget, warnings: WarningLog, group: ThreadGroup
    ) throws -> FilmSound.Level {
        func sound(at level: FilmSound.Level) throws -> FilmSound {
            try FilmSound(mix, in: output.layout, level: level, warnings: warnings, group: group)
        }
        func measure(at level: FilmSound.Level) throws -> Measurement? {
            let sound = try sound(at: level)
            let meter = try LoudnessMeter(channels: sound.channels)
            try sound.play(0..<(mix?.sampleCount ?? 0), to: meter.add)
            return try meter.finish().map { ($0, sound.peak) }
        }
        func warn(_ text: String) throws { try warnings.add(HalationError(.invalidSettings, text)) }
        guard let plain = try measure(at: FilmSound.Level(ceiling: .infinity, holdsTruePeaks: true))
        else {
            try warn("the sound is silent or shorter than 0.4 s, so its loudness stays as it is")
            return .unchanged
        }
        var (level, loudness) = try search(from: plain, under: Self.ceiling, by: measure)
        for _ in 0..<Self.maxTrials
        where plain.peak * level.gain * Self.maxOvershoot > Self.ceiling {
            guard let roundTrip = try CodecRoundTrip(output) else { break }
            let excess =
                try roundTrip.truePeak(of: sound(at: level), count: mix?.sampleCount ?? 0)
                / Self.ceiling
            guard excess > 1 else { break }
            // A little more than it is over, since the next encoding will differ.
            let ceiling = min(level.ceiling, plain.peak * level.gain) / excess * 0.98
            (level, loudness) = try search(from: plain, under: ceiling, by: measure)
        }
        if abs(target - loudness) > Self.tolerance {
            try warn(
                "the sound comes to \(loudness.formatted(upTo: 1)) LUFS: its peaks leave no room "
                    + "for \(target.formatted(upTo: 1))")
        }
        return level
    }

    private func search(
        from plain: Measurement, under ceiling: Float,
        by measure: (FilmSound.Level) throws -> Measurement?
    ) throws -> (level: FilmSound.Level, loudness: Double) {
        func level(_ decibels: Double) -> FilmSound.Level {
            FilmSound.Level(
                gain: Float(pow(10, decibels / 20)), ceiling: ceiling, holdsTruePeaks: true)
        }
        let first = target - plain.loudness
        // In a very quiet mix, the gain also lifts what was under the meter's gate into its view.
        let isClearOfGate = plain.loudness > LoudnessMeter.gate + 20
        if isClearOfGate, plain.peak * level(first).gain <= ceiling {
            return (level(first), target)
        }

        var (gain, loudness) = (0.0, plain.loudness)
        var next = first
        for trial in 0..<Self.maxTrials {
            let measured = try measure(level(next))?.loudness ?? LoudnessMeter.gate
            let slope =
                trial == 0 ? 1 : ((measured - loudness) / (next - gain)).clamped(to: 0.05...1)
            (gain, loudness) = (next, measured)
            next = min(gain + (target - loudness) / slope, first + Self.maxLimiting)
            if abs(target - loudness) <= Self.aim || next == gain { break }
        }
        return (level(gain), loudness)
    }
}

extension CodecRoundTrip {
    /// The true peak of a sound's first samples, once they have been through the codec.
    fileprivate func truePeak(of sound: FilmSound, count: Int) throws -> Float {
        let meter = try TruePeakMeter(channels: sound.channels)
        var peak: Float = 0
        try sound.play(0..<count) { peak = max(peak, try meter.peak(adding: pass($0))) }
        return try max(peak, meter.peak(adding: pass(nil)), meter.peak(adding: nil))
    }
}

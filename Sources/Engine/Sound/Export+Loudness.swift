import Glibc

extension Export {
    private static let loudnessRange = -50.0...(-5)
    /// EBU R 128 keeps peaks 1 dB under full scale, which leaves room for a lossy encoder.
    private static let ceiling = Float(pow(10, -1.0 / 20))
    /// How many LU from its target the search for a gain stops, and how many deserve a warning.
    private static let aim = 0.1
    private static let tolerance = 0.5
    /// Past this many decibels into the limiter, more gain only ruins the sound.
    private static let mostLimiting = 30.0
    private static let mostTrials = 8

    func checkLoudness() throws {
        guard let target = settings.loudness else { return }
        guard Self.loudnessRange.contains(target) else {
            let (low, high) = (Self.loudnessRange.lowerBound, Self.loudnessRange.upperBound)
            throw HalationError(
                .invalidSettings,
                "the loudness must be from \(low.formatted(upTo: 0)) to \(high.formatted(upTo: 0)) "
                    + "LUFS, such as -14, not \(target.formatted(upTo: 2))")
        }
        if audioCodec == nil {
            try warnOfLoudness("the output has no sound to bring to a loudness")
        }
    }

    /// The level that gives the film the loudness that was asked for, if one was.
    ///
    /// The limiter takes back some of any gain that sets it to work, so the film is then mixed and
    /// measured again until it is right.
    func soundLevel(in group: ThreadGroup) throws -> SoundMixer.Level {
        guard let target = settings.loudness else { return SoundMixer.Level() }
        func level(_ decibels: Double) -> SoundMixer.Level {
            SoundMixer.Level(gain: Float(pow(10, decibels / 20)), ceiling: Self.ceiling)
        }
        guard let plain = try measure(at: SoundMixer.Level(ceiling: .infinity), in: group) else {
            try warnOfLoudness(
                "the sound is silent or shorter than 0.4 s, so its loudness stays as it is")
            return SoundMixer.Level()
        }
        let first = target - plain.loudness
        // In a very quiet mix, the gain also lifts what was under the meter's gate into its view.
        let isClearOfGate = plain.loudness > LoudnessMeter.gate + 20
        if isClearOfGate, plain.peak * level(first).gain <= Self.ceiling { return level(first) }

        var (gain, loudness) = (0.0, plain.loudness)
        var next = first
        for trial in 0..<Self.mostTrials {
            let measured = try measure(at: level(next), in: group)?.loudness ?? LoudnessMeter.gate
            let slope =
                trial == 0 ? 1 : ((measured - loudness) / (next - gain)).clamped(to: 0.05...1)
            (gain, loudness) = (next, measured)
            next = min(gain + (target - loudness) / slope, first + Self.mostLimiting)
            if abs(target - loudness) <= Self.aim || next == gain { break }
        }
        if abs(target - loudness) > Self.tolerance {
            try warnOfLoudness(
                "the sound comes to \(loudness.formatted(upTo: 1)) LUFS: its peaks leave no room "
                    + "for \(target.formatted(upTo: 1))")
        }
        return level(gain)
    }

    /// Mixes the whole film, whatever part is exported, so that all its parts get one gain.
    private func measure(
        at level: SoundMixer.Level, in group: ThreadGroup
    ) throws -> (loudness: Double, peak: Float)? {
        let samples = 0..<composition.sample(atFrame: composition.frameCount)
        var mixer = SoundMixer(soundParts, samples: samples, level: level, log: log, group: group)
        let meter = try LoudnessMeter()
        while let block = try mixer.next() {
            try meter.add(block)
        }
        return try meter.finish().map { ($0, mixer.peak) }
    }

    private func warnOfLoudness(_ message: String) throws {
        try log.warn(HalationError(.invalidSettings, message))
    }
}

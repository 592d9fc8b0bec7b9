/// One of the effects that a clip's or a film's `audioEffects` can name.
public struct SoundEffect: Choice {
    /// A numeric setting of a sound effect.
    public struct Parameter: Hashable, Sendable {
        /// The key that sets it in a timeline, such as `hz`.
        public let name: String
        /// The value that it has unless it is set.
        public let defaultValue: Double
        /// The values that it accepts, in its `unit`.
        public let range: ClosedRange<Double>
        /// `Hz`, `dB`, `ms`, or empty for a plain number.
        public let unit: String
        /// One sentence of help on what it controls.
        public let summary: String

        fileprivate init(
            _ name: String, _ value: Double, _ range: ClosedRange<Double>, _ unit: String,
            _ summary: String
        ) {
            (self.name, defaultValue, self.range) = (name, value, range)
            (self.unit, self.summary) = (unit, summary)
        }
    }

    /// The word for it in a timeline, such as `highpass`.
    public let name: String
    /// One sentence of help on what it does to the sound.
    public let summary: String
    /// Its settings, each of which has a default.
    public let parameters: [Parameter]

    private init(_ name: String, _ summary: String, _ parameters: Parameter...) {
        (self.name, self.summary, self.parameters) = (name, summary, parameters)
    }

    package static let highpass = SoundEffect(
        "highpass", "Takes out rumble, by 12 dB an octave.",
        Parameter("hz", 80, 10...20_000, "Hz", "Where it is 3 dB down."))
    package static let lowpass = SoundEffect(
        "lowpass", "Takes out hiss, by 12 dB an octave.",
        Parameter("hz", 12_000, 10...20_000, "Hz", "Where it is 3 dB down."))
    package static let eq = SoundEffect(
        "eq", "Raises or lowers one band.",
        Parameter("hz", 1_000, 20...20_000, "Hz", "The band's middle."),
        Parameter("gain", 0, -24...24, "dB", "The change there."),
        Parameter("q", 1, 0.1...20, "", "Higher is narrower."))
    package static let compress = SoundEffect(
        "compress", "Evens out loud and quiet passages.",
        Parameter("threshold", -18, -60...0, "dB", "The RMS level above which it acts."),
        Parameter("ratio", 3, 1...20, "", "How many decibels above that come out as one."),
        Parameter("attack", 10, 0.1...200, "ms", "How soon it acts."),
        Parameter("release", 150, 10...1_000, "ms", "How soon it lets go."),
        Parameter("gain", 0, 0...24, "dB", "What it then adds to all."))
    package static let gate = SoundEffect(
        "gate", "Lowers the room between words.",
        Parameter("threshold", -45, -80...0, "dB", "The RMS level below which it acts."),
        Parameter("reduction", 24, 0...80, "dB", "The most that it lowers by."),
        Parameter("attack", 5, 0.1...200, "ms", "How soon it opens."),
        Parameter("release", 250, 10...1_000, "ms", "How soon it closes."))
    package static let deess = SoundEffect(
        "deess", "Softens the sharp s of a voice.",
        Parameter("amount", 0.5, 0...1, "", "How readily it acts."))
    package static let denoise = SoundEffect(
        "denoise", "Takes out steady noise, such as a fan's or a preamplifier's.",
        Parameter("reduction", 12, 1...40, "dB", "The most that it lowers noise by."),
        Parameter("floor", -50, -80...(-20), "dB", "The noise's level."))

    /// Every sound effect.
    public static let allCases = [highpass, lowpass, eq, compress, gate, deess, denoise]

    /// One of them, with a checked value for each of its parameters.
    package struct Use: Hashable, Sendable {
        package let effect: SoundEffect
        package let values: [String: Double]

        package init(_ effect: SoundEffect, values: [String: Double]) {
            (self.effect, self.values) = (effect, values)
        }
    }
}

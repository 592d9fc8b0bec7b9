import HalationCore
import HalationEffects

/// What an effect hears of the sound around one frame.
package struct SoundWindow: Sendable {
    /// The power at equal steps of frequency from 0 up to half the sample rate. Those of a
    /// full-scale sine add up to 1.
    private let powers: [Float]
    /// These two have `columns` numbers from 0 to 1.
    private let frequencies: [Float]
    private let waveform: [Float]

    package static let columns = 512

    package static let silence = SoundWindow(
        powers: [0], frequencies: Array(repeating: 0, count: columns),
        waveform: Array(repeating: 0.5, count: columns))

    package init(powers: [Float], frequencies: [Float], waveform: [Float]) {
        (self.powers, self.frequencies, self.waveform) = (powers, frequencies, waveform)
    }

    /// The amplitude of the one sine that has as much power as a band. A step that a band covers
    /// in part counts by that part.
    package func level(in hertz: ClosedRange<Double>) -> Double {
        let step = Double(Sound.rate) / 2 / Double(powers.count)
        let (low, high) = (hertz.lowerBound / step + 0.5, hertz.upperBound / step + 0.5)
        let power = (Int(low)..<Int(high) + 1).clamped(to: powers.indices).reduce(0.0) {
            $0 + Double(powers[$1]) * (min(high, Double($1 + 1)) - max(low, Double($1)))
        }
        return min(power.squareRoot(), 1)
    }

    /// With both, the frequencies are the row at which `uv` starts.
    func texels(
        of picture: EffectParameter.Image.SoundPicture, startsAtBottom: Bool
    ) throws -> Texels {
        let rows =
            switch picture {
            case .frequencies: [frequencies]
            case .waveform: [waveform]
            case .both: startsAtBottom ? [waveform, frequencies] : [frequencies, waveform]
            }
        return try Texels(
            size: Size(width: Self.columns, height: rows.count),
            numbers: rows.joined().map { SIMD4($0, $0, $0, 1) })
    }
}

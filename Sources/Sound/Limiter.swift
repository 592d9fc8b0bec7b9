import Glibc
import HalationCore
import HalationMedia

/// Keeps sound under a ceiling by lowering the gain ahead of each peak, in all channels alike.
/// Sound that stays under it passes untouched.
struct Limiter {
    /// The highest peak that came in.
    private(set) var peak: Float = 0
    private let ceiling: Float
    /// In decibels. The hold of 26 ms spans half a wave of 20 Hz, so that bass is not distorted.
    private var envelope = Envelope(cellLength: Sound.rate / 500, attack: 3, hold: 13, release: 50)
    /// The block that waits until the one after it has been seen.
    private var held: Samples?

    /// Whether the ceiling also holds between samples.
    private let holdsTruePeaks: Bool
    /// The meter of those, and the next cell that it will give.
    private var metering: (meter: TruePeakMeter, cell: Int)?

    init(ceiling: Float, holdsTruePeaks: Bool) {
        self.ceiling = ceiling
        self.holdsTruePeaks = holdsTruePeaks
    }

    /// How many samples after a peak the gain is still lowered.
    var memory: Int { envelope.memory }

    /// Takes the block that starts at the film's sample `start`, and returns the one before it.
    /// A block is a multiple of 2 ms long, and at least 8 ms.
    mutating func limit(_ block: Samples, from start: Int) throws -> Samples {
        var block = block
        block.silenceNonNumbers()
        var result = exchange(&held, with: block) ?? Samples(channels: block.channels)
        let length = envelope.cellLength
        var first = start / length
        var peaks = block.peaks(inCellsOf: length)
        if holdsTruePeaks {
            let (meter, cell) = try metering ?? (TruePeakMeter(channels: block.channels), first)
            (first, peaks) = (cell, try meter.peaks(adding: block, inCellsOf: length))
            metering = (meter, first + peaks.count)
        }
        for (cell, highest) in zip(first..., peaks) {
            peak = max(peak, highest)
            guard highest > ceiling else { continue }
            // A thousandth of a decibel covers the rounding on the way back to a gain.
            let depth = 20 * log10(highest / ceiling) + 0.001
            envelope.lower(by: depth, inCell: cell)
        }
        envelope.apply(to: &result, from: start - result.count)
        envelope.forget(before: start)
        return result
    }
}

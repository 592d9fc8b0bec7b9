import Glibc
import HalationCore

/// Plays sound faster or slower at its own pitch, with libavfilter's `atempo`.
package final class TempoChanger {
    /// How many samples early the result comes, against its source's time divided by the speed.
    package let advance: Double
    private let filter: SoundFilter

    /// `atempo` overlaps pieces of 2,048 samples at this rate.
    private static let halfPiece = 1_024.0

    package init(speed: Rational, channels: Int) throws {
        let speed = speed.doubleValue
        // One filter slows sound to a half at the most.
        let count = max(Int(log2(1 / speed).rounded(.up)), 1)
        let tempo = max(pow(speed, 1 / Double(count)), 0.5)
        filter = try SoundFilter(
            repeatElement("atempo=\(tempo)", count: count).joined(separator: ","),
            channels: channels)
        // It places a piece by its start, and what is heard is the piece's middle. When speeding
        // up, the bias of its search for a match cancels that.
        advance = Self.halfPiece * max(1 / speed - 1, 0)
    }

    /// Takes more of the source, and returns as much of the result as that completes.
    package func change(_ samples: Samples) throws -> Samples {
        try filter.filter(samples)
    }
}

import HalationCore

/// Follows when the main clips or a voice sound, for the layers that make way for them.
struct Ducking {
    /// From 0, where the main clips are quiet, to 1. A layer is down before the first word, in
    /// 0.1 s, stays down for 0.25 s between words, and is back after 0.4 s more.
    var envelope = Envelope(cellLength: Sound.rate / 100, attack: 10, hold: 25, release: 40)

    /// The power of −40 dBFS, which is below quiet speech and above the noise of a quiet room.
    private static let threshold: Float = 1e-4

    /// Takes whole cells of the main clips' sound, which start at the film's sample `start`.
    mutating func listen(to samples: Samples, from start: Int) {
        let length = envelope.cellLength
        for offset in stride(from: 0, to: samples.count, by: length) {
            let cell = samples.places(of: offset..<offset + length)
            let isLoud = (0..<samples.channels).contains { channel in
                stride(from: cell.lowerBound + channel, to: cell.upperBound, by: samples.channels)
                    .reduce(0) { $0 + samples.values[$1] * samples.values[$1] } > Self.threshold
                    * Float(length)
            }
            guard isLoud else { continue }
            envelope.lower(by: 1, inCell: (start + offset) / length)
        }
    }
}

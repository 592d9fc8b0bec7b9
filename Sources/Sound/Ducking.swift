import HalationCore

/// Follows when the main clips sound, for the layers that make way for them.
struct Ducking {
    /// From 0, where the main clips are quiet, to 1. A layer is down before the first word, in
    /// 0.1 s, stays down for 0.25 s between words, and is back after 0.4 s more.
    var envelope = Envelope(cellLength: Sound.rate / 100, attack: 10, hold: 25, release: 40)

    /// The power of −40 dBFS, which is below quiet speech and above the noise of a quiet room.
    private static let threshold: Float = 1e-4

    /// Takes whole cells of the main clips' sound, which start at the film's sample `start`.
    mutating func listen(to samples: [Sound.Sample], from start: Int) {
        let length = envelope.cellLength
        for offset in stride(from: 0, to: samples.count, by: length) {
            var (left, right): (Float, Float) = (0, 0)
            for sample in samples[offset...].prefix(length) {
                left += sample.x * sample.x
                right += sample.y * sample.y
            }
            guard max(left, right) > Self.threshold * Float(length) else { continue }
            envelope.lower(by: 1, inCell: (start + offset) / length)
        }
    }
}

import HalationCore

/// Another stream backwards. Sound decodes only forwards, so it is read a piece at a time.
final class ReversedSound: SoundStream {
    private let input: any SoundStream
    private let end: Int
    /// The last piece that was read, by its number, with its overlap of the next.
    private var latest: (number: Int, samples: [Sound.Sample])?

    private static let pieceLength = 2 * Sound.rate
    /// A seek is not exact to the sample in every format, so each piece fades into the next.
    private static let overlap = Sound.rate / 100

    /// Sample 0 is the input's last before `end`.
    init(_ input: any SoundStream, before end: Int) {
        self.input = input
        self.end = end
    }

    func read(_ range: Range<Int>) throws -> [Sound.Sample] {
        try range.gathered(fromPiecesOf: Self.pieceLength, piece)
    }

    private func piece(_ number: Int) throws -> [Sound.Sample] {
        if let latest, latest.number == number { return latest.samples }
        let start = number * Self.pieceLength
        let before =
            try latest.flatMap { $0.number == number - 1 ? $0.samples : nil }
            ?? decode(from: start - Self.pieceLength)
        var samples = try decode(from: start)
        for (index, old) in before.suffix(Self.overlap).enumerated() {
            samples[index] = old + (samples[index] - old) * (Float(index) / Float(Self.overlap))
        }
        latest = (number, samples)
        return samples
    }

    private func decode(from start: Int) throws -> [Sound.Sample] {
        try input.read(end - start - Self.pieceLength - Self.overlap..<end - start).reversed()
    }
}

import HalationCore

/// Another stream backwards. Sound decodes only forwards, so it is read a piece at a time.
final class ReversedSound: SoundStream {
    private let input: any SoundStream
    private let end: Int
    /// The last piece that was read, by its number, with its overlap of the next.
    private var latest: (number: Int, samples: [Sound.Sample])?
    private let decoded = RecentPieces(capacity: 3)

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
        let before = try decoded.piece(number - 1, orMake: decode)
        var samples = try decoded.piece(number, orMake: decode)
        for (index, old) in before.suffix(Self.overlap).enumerated() {
            samples[index] = old + (samples[index] - old) * (Float(index) / Float(Self.overlap))
        }
        latest = (number, samples)
        return samples
    }

    private func decode(_ number: Int) throws -> [Sound.Sample] {
        let start = number * Self.pieceLength
        input.forget()
        return try input.read(end - start - Self.pieceLength - Self.overlap..<end - start)
            .reversed()
    }
}

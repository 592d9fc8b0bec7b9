import HalationCore

/// Another stream backwards. Sound decodes only forwards, so it is read a piece at a time.
final class ReversedSound: SoundStream {
    private let input: any SoundStream
    private let end: Int
    /// The last piece that was read, with its overlap of the next.
    private let finished = RecentPieces(capacity: 1)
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
        try range.gathered(fromPiecesOf: Self.pieceLength) {
            try finished.piece($0, orMake: finish)
        }
    }

    private func finish(_ number: Int) throws -> [Sound.Sample] {
        let before = try decoded.piece(number - 1, orMake: decode)
        var samples = try decoded.piece(number, orMake: decode)
        for (index, old) in before.suffix(Self.overlap).enumerated() {
            samples[index] = old + (samples[index] - old) * (Float(index) / Float(Self.overlap))
        }
        return samples
    }

    private func decode(_ number: Int) throws -> [Sound.Sample] {
        let start = number * Self.pieceLength
        input.forget()
        return try input.read(end - start - Self.pieceLength - Self.overlap..<end - start)
            .reversed()
    }
}

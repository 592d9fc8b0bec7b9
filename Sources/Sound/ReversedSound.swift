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

    var channels: Int { input.channels }

    func read(_ range: Range<Int>) throws -> Samples {
        try gather(range, fromPiecesOf: Self.pieceLength) {
            try finished.piece($0, orMake: finish)
        }
    }

    private func finish(_ number: Int) throws -> Samples {
        let before = try decoded.piece(number - 1, orMake: decode)
        var samples = try decoded.piece(number, orMake: decode)
        samples.fade(from: before[Self.pieceLength..<before.count])
        return samples[0..<Self.pieceLength]
    }

    private func decode(_ number: Int) throws -> Samples {
        let start = number * Self.pieceLength
        input.forget()
        return try input.read(end - start - Self.pieceLength - Self.overlap..<end - start)
            .reversed()
    }
}

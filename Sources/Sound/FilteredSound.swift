import HalationCore
import HalationMedia

/// Another stream through sound effects, with their delay taken out.
///
/// What a filter gives depends on all that it has heard. So fresh ones make each piece of some
/// seconds, after settling on the second before it, and a sample is the same however it is come to.
final class FilteredSound: SoundStream {
    private let input: any SoundStream
    private let range: Range<Int>
    private let chain: SoundEffectChain
    private let group: ThreadGroup
    private let finished = RecentPieces(capacity: 1)
    /// Pieces as their filters gave them, each with the margin by which it overlaps the next.
    private var filtered: [Int: Samples] = [:]
    /// The end of what was read last, which the next piece starts with.
    private var heard: (range: Range<Int>, samples: Samples)?

    private static let pieceLength = 10 * Sound.rate
    /// Four times as long as the slowest release takes to fall by 1/e.
    private static let settling = Sound.rate
    private static let margin = Sound.rate / 50

    /// The filters hear no more of the input than `range`, and a little after it.
    init(
        _ input: any SoundStream, over range: Range<Int>, chain: SoundEffectChain,
        group: ThreadGroup
    ) {
        (self.input, self.range, self.chain, self.group) = (input, range, chain, group)
    }

    var channels: Int { input.channels }

    func read(_ wanted: Range<Int>) throws -> Samples {
        try gather(wanted, fromPiecesOf: Self.pieceLength) {
            try finished.piece($0, orMake: finish)
        }
    }

    private func finish(_ number: Int) throws -> Samples {
        guard number >= 0, number * Self.pieceLength < range.upperBound else {
            return Samples(channels: channels)
        }
        // A stream that is read straight on has its next piece made beside this one.
        let isOnward =
            filtered[number - 1] != nil && (number + 1) * Self.pieceLength < range.upperBound
        filtered = filtered.filter { (number - 1...number + 1).contains($0.key) }
        if filtered[number] == nil {
            try filter(
                (max(number - 1, 0)...number + (isOnward ? 1 : 0)).filter { filtered[$0] == nil })
        } else if number > 0, filtered[number - 1] == nil {
            try filter([number - 1])
        }
        var samples = filtered[number] ?? Samples(channels: channels)
        if let before = filtered[number - 1] {
            samples.fade(from: before[Self.pieceLength..<before.count])
        }
        return samples[0..<Self.pieceLength]
    }

    /// Makes some pieces, each on a thread of its own.
    private func filter(_ numbers: [Int]) throws {
        let results = Guarded<[Int: Samples]>([:])
        let threads = ThreadGroup()
        do {
            for number in numbers {
                let start = number * Self.pieceLength
                let first = max(start - Self.settling, range.lowerBound)
                let end = min(start + Self.pieceLength + Self.margin, range.upperBound)
                let samples = try hear(first..<end + chain.latency + Self.margin)
                threads.spawn("filter") { [chain] in
                    let result = try chain.run(on: samples)[start - first..<end - first]
                    results.withLock { $0[number] = result }
                }
            }
        } catch {
            threads.fail(with: error)
        }
        try threads.join()
        filtered.merge(results.current) { $1 }
    }

    /// Reads the input without going back in it, where the last read ended in this range.
    private func hear(_ wanted: Range<Int>) throws -> Samples {
        var samples = Samples(channels: channels)
        if let heard, heard.range.contains(wanted.lowerBound) {
            samples = heard.samples[wanted.moved(by: -heard.range.lowerBound)]
        } else {
            input.forget()
        }
        for start in stride(
            from: wanted.lowerBound + samples.count, to: wanted.upperBound, by: Sound.blockLength)
        {
            try group.checkCancellation()
            samples += try input.read(start..<min(start + Sound.blockLength, wanted.upperBound))
        }
        let kept = wanted.suffix(2 * Self.settling)
        heard = (kept, samples[kept.moved(by: -wanted.lowerBound)])
        return samples
    }
}

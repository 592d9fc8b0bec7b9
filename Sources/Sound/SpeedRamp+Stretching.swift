import HalationCore
import HalationPlanning

extension SpeedRamp {
    /// Each grain fades in over this many samples, as the one before it fades out.
    private static let hop = Sound.rate / 50
    /// How far a grain may be taken from its place, which is half a wave of 100 Hz.
    private static let reach = Sound.rate / 200

    /// Some samples of a sound at these speeds and at its own pitch. `atempo` would drift as its
    /// speed changes, so this overlaps grains that each come from where the picture is, moved a
    /// little to carry on the wave of the last.
    func stretching(
        _ input: any SoundStream, over range: Range<Int>, group: ThreadGroup
    ) throws -> Samples {
        let (hop, reach, rate) = (Self.hop, Self.reach, Double(Sound.rate))
        func start(ofGrain number: Int) -> Int {
            let middle = Double(range.lowerBound + (number + 1) * hop) / rate
            return Int((distance(after: middle) * rate).rounded()) - hop - reach
        }
        input.forget()
        var (result, tail) = (Samples(channels: input.channels), Samples?.none)
        var (heard, first) = (Samples(channels: input.channels), start(ofGrain: 0))
        for number in 0..<range.count.dividedRoundingUp(by: hop) {
            try group.checkCancellation()
            // The input is read straight on, as a decoder likes it.
            let (from, to) = (start(ofGrain: number), start(ofGrain: number) + 2 * (hop + reach))
            if to > first + heard.count { heard += try input.read(first + heard.count..<to) }
            (heard, first) = (heard[from - first..<heard.count], from)
            let offset = tail.map { Self.offset(in: heard, thatContinues: $0) } ?? reach
            var head = heard[offset..<offset + hop]
            if let tail { head.fade(from: tail) }
            result += head
            tail = heard[offset + hop..<offset + 2 * hop]
        }
        return result[0..<range.count]
    }

    private static func offset(in heard: Samples, thatContinues tail: Samples) -> Int {
        func best(among offsets: some Sequence<Int>) -> Int {
            offsets.map { offset -> (Float, Int) in
                var (distance, index) = (Float(0), 0)
                while index < tail.values.count {
                    let gap = heard.values[offset * tail.channels + index] - tail.values[index]
                    // This step comes to each channel in turn.
                    (distance, index) = (distance + gap * gap, index + 3 * tail.channels + 1)
                }
                // Of equal matches, the nearest wins.
                return ((distance + 1e-6) * (1 + Float(abs(offset - reach)) / 1e4), offset)
            }.min(by: <)?.1 ?? reach
        }
        let rough = best(among: stride(from: 0, through: 2 * reach, by: 4))
        return best(among: (rough - 3...rough + 3).clamped(to: 0...2 * reach))
    }
}

import HalationCore
import HalationMedia
import HalationPlanning

/// Another stream at another speed, and at its own pitch.
///
/// What a tempo changer gives depends on all that it has heard. So a fresh one makes each piece of
/// a few seconds, and any sample costs two pieces at most. Two changers' waves are not in step, so
/// a piece's end is drawn out or gathered, by up to 5 ms, until it matches the start of the next.
final class StretchedSound: SoundStream {
    private let input: any SoundStream
    private let speed: Rational
    /// A speed that changes over time. With one, `speed` is not used.
    private let ramp: SpeedRamp?
    private let length: Int
    private let group: ThreadGroup
    private let finished = RecentPieces(capacity: 1)
    /// Pieces as their changers gave them.
    private let stretched = RecentPieces(capacity: 2)

    private static let pieceLength = 4 * Sound.rate
    /// Each piece is made this much longer at both ends, and fades into the next over as much.
    private static let margin = Sound.rate / 50
    /// Half a wave of 100 Hz. Spread over `bendLength`, it is 4 cents of pitch.
    private static let maxShift = Sound.rate / 200
    private static let bendLength = 2 * Sound.rate
    /// How much a changer is given at a time, and before its piece's start to settle on.
    private static let inputLength = Sound.rate / 10

    /// Only its first `length` samples play. Effects read further, and soon find silence.
    init(
        _ input: any SoundStream, speed: Rational, ramp: SpeedRamp?, length: Int, group: ThreadGroup
    ) {
        self.input = input
        (self.speed, self.ramp) = (speed, ramp)
        self.length = length
        self.group = group
    }

    var channels: Int { input.channels }

    func read(_ range: Range<Int>) throws -> Samples {
        try gather(range, fromPiecesOf: Self.pieceLength) {
            try finished.piece($0, orMake: finish)
        }
    }

    private func finish(_ number: Int) throws -> Samples {
        let own = try stretched.piece(number, orMake: stretch)
        var samples = own[Self.margin..<Self.margin + Self.pieceLength]
        if (number + 1) * Self.pieceLength < length {
            let next = try stretched.piece(number + 1, orMake: stretch)
            Self.lead(&samples, from: own, into: next[0..<Self.margin])
        }
        return samples
    }

    /// A piece and its margins, from a changer of its own.
    private func stretch(_ number: Int) throws -> Samples {
        let start = number * Self.pieceLength - Self.margin
        let count = min(Self.pieceLength + Self.margin, length - start) + Self.margin
        guard count > 0 else { return Samples(channels: channels) }
        if let ramp { return try ramp.stretching(input, over: start..<start + count, group: group) }
        let changer = try TempoChanger(speed: speed, channels: channels)
        var position = (Rational(start) * speed).roundedDown - Self.inputLength
        let early = start - Int((Double(position) / speed.doubleValue + changer.advance).rounded())
        // The least change in its input could have the changer cut the waves elsewhere.
        input.forget()
        var samples = Samples(channels: channels)
        while samples.count < early + count {
            try group.checkCancellation()
            samples += try changer.change(input.read(position..<position + Self.inputLength))
            position += Self.inputLength
        }
        return samples[early..<early + count]
    }

    /// Makes a piece end as `head`, the margin before the next, does. `own` has its own margins.
    private static func lead(_ piece: inout Samples, from own: Samples, into head: Samples) {
        let (shift, fadeStart) = (shift(from: own, to: head), pieceLength - margin)
        let bendStart = fadeStart - bendLength
        for index in bendStart..<fadeStart where shift != 0 {
            let delay = Double(shift * (index - bendStart)) / Double(bendLength)
            own.interpolate(at: Double(margin + index) + delay, into: &piece, at: index)
        }
        piece.replace(from: fadeStart, with: head)
        piece.fade(from: own[pieceLength + shift..<pieceLength + shift + margin], at: fadeStart)
    }

    /// How much later a piece is most like the head of the next.
    private static func shift(from own: Samples, to head: Samples) -> Int {
        var best = (shift: 0, distance: Float.infinity)
        // The smaller shifts come first, and a larger one must be clearly better.
        for shift in (0...maxShift).flatMap({ [$0, -$0] }) {
            var distance: Float = 0
            let start = (pieceLength + shift) * own.channels
            // This step comes to each channel in turn.
            for index in stride(from: 0, to: head.values.count, by: own.channels + 1) {
                let gap = own.values[start + index] - head.values[index]
                distance += gap * gap
            }
            if distance < 0.99 * best.distance { best = (shift, distance) }
        }
        return best.shift
    }
}

extension Samples {
    /// Writes the wave between two samples, by Catmull-Rom, as a sample of others.
    fileprivate func interpolate(at position: Double, into target: inout Samples, at sample: Int) {
        let far = Float(position - position.rounded(.down))
        let near = 1 - far
        var (from, to) = (Int(position) * channels, sample * channels)
        while to < (sample + 1) * channels {
            let outer = values[from - channels] * near + values[from + 2 * channels] * far
            let before = values[from] * ((1.5 * far - 2.5) * far * far + 1)
            let after = values[from + channels] * ((1.5 * near - 2.5) * near * near + 1)
            target.values[to] = before + after - 0.5 * far * near * outer
            (from, to) = (from + 1, to + 1)
        }
    }
}

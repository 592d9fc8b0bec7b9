import HalationCore
import HalationMedia

/// Another stream at another speed, and at its own pitch.
///
/// What a tempo changer gives depends on all that it has heard. So a fresh one makes each piece of
/// a few seconds, and any sample costs two pieces at most. Two changers' waves are not in step, so
/// a piece's end is drawn out or gathered, by up to 5 ms, until it matches the start of the next.
final class StretchedSound: SoundStream {
    private let input: any SoundStream
    private let speed: Rational
    private let length: Int
    private let group: ThreadGroup
    private let finished = RecentPieces(capacity: 1)
    /// Pieces as their changers gave them.
    private let stretched = RecentPieces(capacity: 2)

    private static let pieceLength = 4 * Sound.rate
    /// Each piece is made this much longer at both ends, and fades into the next over as much.
    private static let margin = Sound.rate / 50
    /// Half a wave of 100 Hz. Spread over `bendLength`, it is 4 cents of pitch.
    private static let mostShift = Sound.rate / 200
    private static let bendLength = 2 * Sound.rate
    /// How much a changer is given at a time, and before its piece's start to settle on.
    private static let inputLength = Sound.rate / 10

    /// No more than `length` samples will be read.
    init(_ input: any SoundStream, speed: Rational, length: Int, group: ThreadGroup) {
        self.input = input
        self.speed = speed
        self.length = length
        self.group = group
    }

    func read(_ range: Range<Int>) throws -> [Sound.Sample] {
        try range.gathered(fromPiecesOf: Self.pieceLength) {
            try finished.piece($0, orMake: finish)
        }
    }

    private func finish(_ number: Int) throws -> [Sound.Sample] {
        let own = try stretched.piece(number, orMake: stretch)
        var samples = Array(own.dropFirst(Self.margin).prefix(Self.pieceLength))
        if (number + 1) * Self.pieceLength < length {
            let next = try stretched.piece(number + 1, orMake: stretch)
            Self.lead(&samples, from: own, into: next[..<Self.margin])
        }
        return samples
    }

    /// A piece and its margins, from a changer of its own.
    private func stretch(_ number: Int) throws -> [Sound.Sample] {
        let start = number * Self.pieceLength - Self.margin
        let count = min(Self.pieceLength + Self.margin, length - start) + Self.margin
        let changer = try TempoChanger(speed: speed)
        var position = (Rational(start) * speed).roundedDown - Self.inputLength
        let early = start - Int((Double(position) / speed.doubleValue + changer.advance).rounded())
        // The least change in its input could have the changer cut the waves elsewhere.
        input.forget()
        var samples: [Sound.Sample] = []
        while samples.count < early + count {
            try group.checkCancellation()
            samples += try changer.change(input.read(position..<position + Self.inputLength))
            position += Self.inputLength
        }
        return Array(samples[early..<early + count])
    }

    /// Makes a piece end as `head`, the margin before the next, does. `own` has its own margins.
    private static func lead(
        _ piece: inout [Sound.Sample], from own: [Sound.Sample], into head: ArraySlice<Sound.Sample>
    ) {
        let (shift, fadeStart) = (shift(from: own, to: head), pieceLength - margin)
        let bendStart = fadeStart - bendLength
        for index in bendStart..<fadeStart where shift != 0 {
            let delay = Double(shift * (index - bendStart)) / Double(bendLength)
            piece[index] = own.interpolated(at: Double(margin + index) + delay)
        }
        for (index, new) in head.enumerated() {
            let old = own[margin + fadeStart + index + shift]
            piece[fadeStart + index] = old + (new - old) * (Float(index) / Float(margin))
        }
    }

    /// How much later a piece is most like the head of the next.
    private static func shift(from own: [Sound.Sample], to head: ArraySlice<Sound.Sample>) -> Int {
        var best = (shift: 0, distance: Float.infinity)
        // The smaller shifts come first, and a larger one must be clearly better.
        for shift in (0...mostShift).flatMap({ [$0, -$0] }) {
            var distance: Float = 0
            for index in stride(from: 0, to: margin, by: 3) {
                let (old, new) = (own[pieceLength + index + shift], head[index])
                distance += (old.x - new.x) * (old.x - new.x) + (old.y - new.y) * (old.y - new.y)
            }
            if distance < 0.99 * best.distance { best = (shift, distance) }
        }
        return best.shift
    }
}

extension [Sound.Sample] {
    /// The wave between two samples, by Catmull-Rom.
    fileprivate func interpolated(at position: Double) -> Sound.Sample {
        let index = Int(position)
        let far = Float(position - Double(index))
        let near = 1 - far
        var sum = Sound.Sample.zero
        func add(_ offset: Int, by weight: Float) {
            var sample = self[index + offset]
            sample.scale(by: weight)
            sum.add(sample)
        }
        add(-1, by: -0.5 * far * near * near)
        add(0, by: (1.5 * far - 2.5) * far * far + 1)
        add(1, by: (1.5 * near - 2.5) * near * near + 1)
        add(2, by: -0.5 * near * far * far)
        return sum
    }
}

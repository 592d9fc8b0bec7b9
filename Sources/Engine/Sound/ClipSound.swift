/// What one clip plays, at its speed and in its direction, by sample from the clip's start.
final class ClipSound {
    private let part: SoundPart
    private let reader: AudioReader
    private let group: ThreadGroup
    private var reversed: ReversedSound?
    private var stretch: Stretch?

    /// A change of speed that is under way.
    private struct Stretch {
        let changer: TempoChanger
        /// The next sample for it to take.
        var input: Int
        /// What it has given and is not yet passed, and where that starts.
        var output: [Sound.Sample] = []
        var position: Int
    }

    /// How much the tempo changer is given at a time, and before the clip's start to settle on.
    private static let stretchLength = Sound.rate / 10

    init(_ part: SoundPart, reader: AudioReader, group: ThreadGroup) {
        self.part = part
        self.reader = reader
        self.group = group
        if part.placed.clip.reverse { reversed = ReversedSound(reader, before: part.sourceStart) }
    }

    func read(_ range: Range<Int>) throws -> [Sound.Sample] {
        guard part.placed.clip.speed != 1 else { return try readAtOwnSpeed(range) }
        // What the changer gives depends on all that it has heard. It always starts with the
        // clip, so that a part of the film sounds as it does in the whole.
        var stretch =
            try stretch.flatMap { $0.position <= range.lowerBound ? $0 : nil } ?? startStretch()
        while true {
            let passed = min(range.lowerBound - stretch.position, stretch.output.count)
            stretch.output.removeFirst(passed)
            stretch.position += passed
            if stretch.position + stretch.output.count >= range.upperBound { break }
            try group.checkCancellation()
            let input = stretch.input..<stretch.input + Self.stretchLength
            stretch.output += try stretch.changer.change(readAtOwnSpeed(input))
            stretch.input = input.upperBound
        }
        self.stretch = stretch
        return Array(stretch.output.prefix(range.count))
    }

    private func startStretch() throws -> Stretch {
        let speed = part.placed.clip.speed
        let changer = try TempoChanger(speed: speed)
        let position = changer.advance - Double(Self.stretchLength) / speed.doubleValue
        return Stretch(
            changer: changer, input: -Self.stretchLength, position: Int(position.rounded()))
    }

    private func readAtOwnSpeed(_ range: Range<Int>) throws -> [Sound.Sample] {
        try reversed?.read(range) ?? reader.read(range.moved(by: part.sourceStart))
    }
}

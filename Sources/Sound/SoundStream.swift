import HalationCore

/// One stage of the sound graph at work. It gives any of its samples, and the same ones however it
/// comes to them, but is quickest when each read goes on from the last.
package protocol SoundStream: AnyObject {
    /// Before its start and after its end there is silence.
    func read(_ range: Range<Int>) throws -> [Sound.Sample]

    /// Has the next read give the same samples to the bit, whatever was read before it.
    func forget()
}

extension SoundStream {
    /// For a stream that always does.
    package func forget() {}
}

/// Another stream from one of its samples on.
final class ShiftedSound: SoundStream {
    private let input: any SoundStream
    private let start: Int

    init(_ input: any SoundStream, from start: Int) {
        self.input = input
        self.start = start
    }

    func read(_ range: Range<Int>) throws -> [Sound.Sample] {
        try input.read(range.moved(by: start))
    }

    func forget() {
        input.forget()
    }
}

extension Range<Int> {
    /// The samples of this range, out of numbered pieces. What one lacks of `length` is silence.
    func gathered(
        fromPiecesOf length: Int, _ piece: (Int) throws -> [Sound.Sample]
    ) rethrows -> [Sound.Sample] {
        var result: [Sound.Sample] = []
        while result.count < count {
            let position = lowerBound + result.count
            let number = Rational(position, length).roundedDown
            let offset = position - number * length
            let wanted = Swift.min(count - result.count, length - offset)
            let found = try piece(number).dropFirst(offset).prefix(wanted)
            result += found
            result += repeatElement(.zero, count: wanted - found.count)
        }
        return result
    }
}

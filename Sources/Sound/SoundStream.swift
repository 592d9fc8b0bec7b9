import HalationCore

/// One stage of the sound graph at work. It gives any of its samples, and the same ones however it
/// comes to them, but is quickest when each read goes on from the last.
package protocol SoundStream: AnyObject {
    /// Before its start and after its end there is silence.
    func read(_ range: Range<Int>) throws -> [Sound.Sample]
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
}

extension Range<Int> {
    /// The samples of this range, out of numbered pieces that each have at least `length`.
    func gathered(
        fromPiecesOf length: Int, _ piece: (Int) throws -> [Sound.Sample]
    ) rethrows -> [Sound.Sample] {
        var result: [Sound.Sample] = []
        while result.count < count {
            let position = lowerBound + result.count
            let number = Rational(position, length).roundedDown
            result += try piece(number)[position - number * length..<length]
                .prefix(count - result.count)
        }
        return result
    }
}

import HalationCore

/// One stage of the sound graph at work. It gives any of its samples, and the same ones however it
/// comes to them, but is quickest when each read goes on from the last.
package protocol SoundStream: AnyObject {
    var channels: Int { get }

    /// Before its start and after its end there is silence.
    func read(_ range: Range<Int>) throws -> Samples

    /// Has the next read give the same samples to the bit, whatever was read before it.
    func forget()
}

extension SoundStream {
    /// Most streams give the same samples in any order, and have nothing to forget.
    package func forget() {}
}

extension SoundStream {
    /// The samples of a range, out of numbered pieces. What one lacks of `length` is silence.
    func gather(
        _ range: Range<Int>, fromPiecesOf length: Int, _ piece: (Int) throws -> Samples
    ) rethrows -> Samples {
        var result = Samples(silence: range.count, channels: channels)
        var position = range.lowerBound
        while position < range.upperBound {
            let start = Rational(position, length).roundedDown * length
            result.replace(from: start - range.lowerBound, with: try piece(start / length))
            position = start + length
        }
        return result
    }
}

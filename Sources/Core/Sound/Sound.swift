/// The form in which all sound is mixed: 48 kHz, in floating point.
package enum Sound {
    package static let rate = 48_000

    /// The sample nearest a time.
    package static func index(at time: Time) -> Int { (time * Rational(rate)).rounded }

    /// The samples of some frames, each of which starts at the nearest one.
    package static func samples(of frames: Range<Int>, at fps: Rational) -> Range<Int> {
        index(at: Rational(frames.lowerBound) / fps)..<index(at: Rational(frames.upperBound) / fps)
    }
}

/// The form in which all sound is mixed: 48 kHz stereo, in floating point.
package enum Sound {
    package static let rate = 48_000

    /// One moment's left and right.
    package typealias Sample = SIMD2<Float>

    /// The sample nearest a time.
    package static func index(at time: Time) -> Int { (time * Rational(rate)).rounded }

    /// The samples of some frames, each of which starts at the nearest one.
    package static func samples(of frames: Range<Int>, at fps: Rational) -> Range<Int> {
        index(at: Rational(frames.lowerBound) / fps)..<index(at: Rational(frames.upperBound) / fps)
    }
}

extension [Sound.Sample] {
    /// Left and right by turns.
    package var interleaved: [Float] { withUnsafeBytes { [Float]($0.bindMemory(to: Float.self)) } }
}

// SIMD's own operators are generic, and without optimisation they are too slow for every sample.
extension SIMD2<Float> {
    @inlinable package mutating func scale(by gain: Float) {
        x *= gain
        y *= gain
    }

    @inlinable package mutating func add(_ other: Self) {
        x += other.x
        y += other.y
    }
}

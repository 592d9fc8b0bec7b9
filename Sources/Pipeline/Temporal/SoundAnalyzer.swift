import Glibc
import HalationCore
import HalationMedia
import HalationPasses
import HalationPlanning
import HalationSound

/// Gives effects the sound around a frame.
package final class SoundAnalyzer: Sendable {
    /// One channel of a film's samples.
    package typealias Mixer = @Sendable (FilmNode, Range<Int>) throws -> [Float]

    private struct Block {
        let film: FilmNode
        let number: Int
        let samples: [Float]
    }

    private let mixer: Mixer
    /// The latest is the last.
    private let blocks = Guarded<[Block]>([])
    private let transforms = Guarded<[Int: FourierTransform]>([:])

    /// Each block is mixed afresh, so that its samples are the same to the bit on every way to it.
    private static let blockLength = 2 * Sound.rate
    /// 85 ms, which tells frequencies 12 Hz apart.
    private static let hann = window(length: 4_096, weights: [0.5, -0.5])
    /// The Web Audio analyser's, from which Shadertoy takes its spectrum, and that one's decibels.
    private static let blackman = window(length: 2_048, weights: [0.42, -0.5, 0.08])
    private static let decibels: ClosedRange<Float> = -100 ... -30

    package init(mixer: @escaping Mixer) {
        self.mixer = mixer
    }

    /// One that hears each film's own mix, in mono.
    convenience init(warnings: WarningLog) {
        self.init { film, range in
            let layout = film.timeline.output.channels
            return try FilmSound(film.sound, in: layout, warnings: warnings, group: ThreadGroup())
                .read(range).mixed(by: ChannelLayout.stereo.gains(of: layout.speakers))
                .mixed(by: [[0.5], [0.5]]).values
        }
    }

    func window(for request: SoundRequest) throws -> SoundWindow {
        let span = Sound.samples(of: request.frame..<request.frame + 1, at: request.film.fps)
        let middle = (span.lowerBound + span.upperBound) / 2
        guard middle >= 0 else { return .silence }
        let (number, place) = middle.quotientAndRemainder(dividingBy: Self.blockLength)
        let samples = try block(number, of: request.film)
        func around(_ count: Int) -> ArraySlice<Float> {
            samples.dropFirst(place + (Self.hann.count - count) / 2).prefix(count)
        }
        // A sine of amplitude 1 leaves 3/32 of the length's square in this half of Hann's spectrum.
        let scale = 32 / 3 / Float(Self.hann.count * Self.hann.count)
        let spectrum = try powers(of: around(Self.blackman.count), through: Self.blackman)
        return SoundWindow(
            powers: try powers(of: around(Self.hann.count), through: Self.hann).map { $0 * scale },
            frequencies: spectrum.prefix(SoundWindow.columns).map(Self.height),
            waveform: around(SoundWindow.columns).map { (0.5 + $0 / 2).clamped(to: 0...1) })
    }

    /// With half a window before and after it.
    private func block(_ number: Int, of film: FilmNode) throws -> [Float] {
        try blocks.withLock { blocks in
            if let known = blocks.last(where: { $0.film === film && $0.number == number }) {
                return known.samples
            }
            let start = number * Self.blockLength - Self.hann.count / 2
            let samples = try mixer(film, start..<start + Self.blockLength + Self.hann.count)
            blocks = blocks.suffix(7) + [Block(film: film, number: number, samples: samples)]
            return samples
        }
    }

    private func powers(of samples: ArraySlice<Float>, through window: [Float]) throws -> [Float] {
        try transforms.withLock { transforms in
            let transform = try transforms[window.count] ?? FourierTransform(length: window.count)
            transforms[window.count] = transform
            return transform.powers(of: zip(samples, window).map(*))
        }
    }

    private static func height(ofPower power: Float) -> Float {
        let level = 10 * log10(max(power, 1e-20)) - 20 * log10(Float(blackman.count))
        return ((level - decibels.lowerBound) / (decibels.upperBound - decibels.lowerBound))
            .clamped(to: 0...1)
    }

    /// A sum of cosines with 0, 1, 2 and so on rounds in its length.
    private static func window(length: Int, weights: [Double]) -> [Float] {
        (0..<length).map { index in
            let angle = 2 * Double.pi * Double(index) / Double(length)
            return Float(
                weights.enumerated().reduce(0) { $0 + $1.element * cos(Double($1.offset) * angle) })
        }
    }
}

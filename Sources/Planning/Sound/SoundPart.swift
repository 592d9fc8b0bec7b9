import Glibc
import HalationCore
import HalationTimeline

/// One clip's share of the sound mix: where it sounds, what it plays, and how loud.
package struct SoundPart: Sendable {
    package let placed: PlacedClip
    package let input: SoundNode
    /// The film's samples that it takes. It starts at the one nearest its first frame, or if it
    /// has no picture to keep to, at the one nearest its own time.
    package let samples: Range<Int>
    /// Where in the source it starts. In reverse it plays the samples before this one.
    package internal(set) var sourceStart: Int
    /// The lengths in samples of the equal-power cross-fades at its ends.
    var crossFade = (in: 0, out: 0)
    /// Whether it starts and ends at a cut, where a ramp keeps it from clicking.
    var isCut: (in: Bool, out: Bool)
    let fade: (in: Int, out: Int)
    private let fps: Rational
    /// How long after its first frame it starts.
    private let offset: Time

    /// Two milliseconds: too short to hear as a fade.
    private static let rampLength = Sound.rate / 500

    /// The part of one of a film's clips, if that has sound.
    init?(_ placed: PlacedClip, fps: Rational, filmFrameCount: Int) {
        let (clip, clock, frames) = (placed.clip, placed.clock, placed.frames)
        guard let input = placed.sound, clip.speed != 0 else { return nil }
        self.placed = placed
        self.input = input
        self.fps = fps
        offset = placed.picture == nil ? clip.at - Rational((clip.at * fps).rounded) / fps : 0
        let start = Sound.index(at: Rational(frames.lowerBound) / fps + offset)
        // It keeps to the film's end, and else to its own length.
        let end =
            Rational(frames.upperBound) / fps + (frames.upperBound < filmFrameCount ? offset : 0)
        samples = start..<max(Sound.index(at: end), start)
        // In reverse, the first frame's sound plays from that frame's end.
        sourceStart = Sound.index(at: clip.reverse ? clock.start - clock.step : clock.start)
        isCut = (start > 0, frames.upperBound < filmFrameCount)
        fade = (Sound.index(at: clip.fadeIn), Sound.index(at: clip.fadeOut))
    }

    /// The film's samples in one round of a loop, which starts anew with its picture. A clip that
    /// does not loop has one round.
    package func round(containing sample: Int) -> Range<Int> {
        guard placed.clip.loop else { return samples }
        let (first, period) = (placed.frames.lowerBound, placed.clock.period)
        func start(_ round: Int) -> Int {
            Sound.index(at: Rational(first + round * period) / fps + offset)
        }
        let frames = (Rational(sample, Sound.rate) - offset) * fps - Rational(first)
        var round = (frames / Rational(period)).roundedDown
        // A round's start may have been rounded down to this very sample.
        if start(round + 1) <= sample { round += 1 }
        return start(round)..<min(start(round + 1), samples.upperBound)
    }

    /// Gives the clip's sound its volume, fades and ramps. It starts at the film's sample `start`,
    /// and lies within one round.
    package func shape(_ sound: inout [Sound.Sample], from start: Int) {
        let round = round(containing: start)
        let (opens, closes) = (
            round.lowerBound == samples.lowerBound, round.upperBound == samples.upperBound
        )
        let ramp = (
            in: isCut.in || !opens ? Self.rampLength : 0,
            out: isCut.out || !closes ? Self.rampLength : 0
        )
        /// Applies a curve from 0 to 1 over the first and the last samples of a run.
        func taper(_ run: Range<Int>, _ lengths: (in: Int, out: Int), _ curve: (Float) -> Float) {
            let given = start..<start + sound.count
            for sample in (run.lowerBound..<run.lowerBound + lengths.in).clamped(to: given) {
                let share = (Float(sample - run.lowerBound) + 0.5) / Float(lengths.in)
                sound[sample - start].scale(by: curve(share))
            }
            for sample in (run.upperBound - lengths.out..<run.upperBound).clamped(to: given) {
                let share = (Float(run.upperBound - sample) - 0.5) / Float(lengths.out)
                sound[sample - start].scale(by: curve(share))
            }
        }
        taper(round, ramp) { $0 }
        taper(samples, fade) { $0 }
        taper(samples, crossFade) { sin($0 * .pi / 2) }
        applyVolume(to: &sound, from: start - samples.lowerBound)
    }

    /// The volume is read a ramp's length apart, so that a keyframe that holds does not click.
    private func applyVolume(to sound: inout [Sound.Sample], from start: Int) {
        let (length, given) = (Self.rampLength, start..<start + sound.count)
        for edge in stride(from: start / length * length, to: given.upperBound, by: length) {
            let (from, to) = (volume(after: edge), volume(after: edge + length))
            guard from != 1 || to != 1 else { continue }
            for sample in (edge..<edge + length).clamped(to: given) {
                let gain = from + (to - from) * Float(sample - edge) / Float(length)
                sound[sample - start].scale(by: gain)
            }
        }
    }

    /// The volume some samples into the clip.
    func volume(after count: Int) -> Float {
        Float(placed.animation.volume.value(at: Double(count) / Double(Sound.rate)).x)
    }
}

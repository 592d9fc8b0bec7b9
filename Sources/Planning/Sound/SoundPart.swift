import Glibc
import HalationCore
import HalationTimeline

/// One clip in the sound mix: where it sounds, what it plays, and how loud.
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
    /// How long after its first frame it starts, if it has no picture.
    private let offset: Time
    /// How many of its samples come before its picture, from which its keyframes count.
    private let lead: Int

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
        let cut = Sound.index(at: Rational(frames.lowerBound) / fps + offset)
        let start = max(cut - Sound.index(at: clip.audioLead), min(cut, 0))
        lead = cut - start
        let filmEnd = Sound.index(at: Rational(filmFrameCount) / fps)
        // It keeps to the film's end, and else to its own length.
        let end =
            Rational(frames.upperBound) / fps + (frames.upperBound < filmFrameCount ? offset : 0)
        samples = start..<max(min(Sound.index(at: end + clip.audioTail), filmEnd), start)
        // In reverse, the first frame's sound plays from that frame's end.
        let early = Rational(lead, Sound.rate) * clip.speed
        sourceStart = Sound.index(
            at: clip.reverse ? clock.start - clock.step + early : clock.start - early)
        isCut = (start > 0, samples.upperBound < filmEnd)
        fade = (Sound.index(at: clip.fadeIn), Sound.index(at: clip.fadeOut))
    }

    package var effects: [SoundEffect.Use] { placed.animation.soundEffects }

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

    /// Gives the clip's sound its volume, pan, fades and ramps. It starts at the film's sample
    /// `start`, and lies within one round.
    package func shape(_ sound: inout Samples, in layout: ChannelLayout, from start: Int) {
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
            let run = run.moved(by: -start)
            sound.scale(run.lowerBound..<run.lowerBound + lengths.in) {
                curve((Float($0 - run.lowerBound) + 0.5) / Float(lengths.in))
            }
            sound.scale(run.upperBound - lengths.out..<run.upperBound) {
                curve((Float(run.upperBound - $0) - 0.5) / Float(lengths.out))
            }
        }
        taper(round, ramp) { $0 }
        taper(samples, fade) { $0 }
        taper(samples, crossFade) { sin($0 * .pi / 2) }
        applyVolume(to: &sound, from: start - samples.lowerBound)
        applyPan(to: &sound, in: layout, from: start - samples.lowerBound)
    }

    /// Keyframes are read a ramp's length apart, so that one that holds does not click. These are
    /// the samples at which they are read for some others.
    private func edges(of range: Range<Int>) -> some Sequence<Int> {
        stride(
            from: range.lowerBound / Self.rampLength * Self.rampLength, to: range.upperBound,
            by: Self.rampLength)
    }

    private func applyVolume(to sound: inout Samples, from start: Int) {
        let length = Self.rampLength
        if placed.animation.volume.isConstant, volume(after: 0) == 1 { return }
        for edge in edges(of: start..<start + sound.count) {
            let (from, to) = (volume(after: edge), volume(after: edge + length))
            sound.scale((edge..<edge + length).moved(by: -start)) {
                from + (to - from) * Float($0 + start - edge) / Float(length)
            }
        }
    }

    private func applyPan(to sound: inout Samples, in layout: ChannelLayout, from start: Int) {
        func panned(_ samples: Samples, after count: Int) -> Samples {
            let pan = pan(after: count)
            return pan == 0
                ? samples : samples.mixed(by: layout.gains(panning: pan, isMono: input.isMono))
        }
        guard !placed.animation.pan.isConstant else {
            sound = panned(sound, after: 0)
            return
        }
        for edge in edges(of: start..<start + sound.count) {
            var cell = Samples(silence: Self.rampLength, channels: sound.channels)
            cell.replace(from: start - edge, with: sound)
            var moved = panned(cell, after: edge + Self.rampLength)
            moved.fade(from: panned(cell, after: edge))
            sound.replace(from: edge - start, with: moved)
        }
    }

    /// The volume and the pan some samples into its sound.
    func volume(after count: Int) -> Float { value(of: placed.animation.volume, after: count) }
    func pan(after count: Int) -> Float { value(of: placed.animation.pan, after: count) }

    private func value(of curve: Curve, after count: Int) -> Float {
        Float(curve.value(at: Double(count - lead) / Double(Sound.rate)).x)
    }
}

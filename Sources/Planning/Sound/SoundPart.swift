import FoundationEssentials
import Glibc
import HalationCore
import HalationTimeline

/// One clip's share of the sound mix: where it sounds, what it plays, and how loud.
package struct SoundPart: Sendable {
    package let placed: PlacedClip
    package let source: PlacedClip.Source
    package let track: AudioInfo
    /// The film's samples that it takes. It starts at the one nearest its first frame.
    package let samples: Range<Int>
    package let isLayer: Bool
    /// The lengths in samples of the equal-power cross-fades at its ends.
    fileprivate var crossFade = (in: 0, out: 0)
    /// The lengths of the ramps that keep its cuts from clicking.
    fileprivate var ramp = (in: 0, out: 0)

    /// Two milliseconds: too short to hear as a fade.
    fileprivate static let rampLength = Sound.rate / 500

    /// The gain at one of the film's samples, before any ducking.
    package func gain(at sample: Int) -> Float {
        let (since, until) = (
            Double(sample - samples.lowerBound), Double(samples.upperBound - sample)
        )
        func share(_ distance: Double, of length: Int) -> Double {
            distance < Double(length) ? distance / Double(length) : 1
        }
        let faded =
            share(since, of: fade.in) * share(until, of: fade.out)
            * share(since + 0.5, of: ramp.in) * share(until - 0.5, of: ramp.out)
        let crossed =
            sin(share(since + 0.5, of: crossFade.in) * .pi / 2)
            * sin(share(until - 0.5, of: crossFade.out) * .pi / 2)
        return Float(placed.looks.volume.value(at: since / Double(Sound.rate)).x * faded * crossed)
    }

    /// The gain over a run of the film's samples, if it is the same all through.
    package func steadyGain(over run: Range<Int>) -> Float? {
        let start = samples.lowerBound + max(fade.in, crossFade.in, ramp.in)
        let end = samples.upperBound - max(fade.out, crossFade.out, ramp.out)
        let isSteady =
            placed.looks.volume.isConstant && run.lowerBound >= start && run.upperBound <= end
        return isSteady ? gain(at: run.lowerBound) : nil
    }

    fileprivate let fade: (in: Int, out: Int)
}

extension Composition {
    /// The sample nearest the start of a frame.
    package func sample(atFrame frame: Int) -> Int { Sound.index(at: time(ofFrame: frame)) }

    /// The clips that have sound, in order of their starts. With none, the film has no sound track.
    package var soundParts: [SoundPart] {
        let mainCount = timeline.clips.count
        return clips.indices.compactMap { index in
            let placed = clips[index]
            guard let source = placed.source, placed.clip.audio, placed.clip.speed != 0,
                !source.info.audioTracks.isEmpty
            else {
                return nil
            }
            var part = SoundPart(
                placed: placed, source: source,
                track: source.info.audioTracks[
                    placed.clip.audioTrack ?? source.info.defaultAudioTrack],
                samples: sample(
                    atFrame: placed.frames.lowerBound)..<sample(atFrame: placed.frames.upperBound),
                isLayer: index >= mainCount,
                fade: (Sound.index(at: placed.clip.fadeIn), Sound.index(at: placed.clip.fadeOut)))
            let before = (1..<max(mainCount, 1)).contains(index) ? clips[index - 1] : nil
            let after = index + 1 < mainCount ? clips[index + 1] : nil
            part.crossFade.in =
                before.map { sample(atFrame: $0.frames.upperBound) - part.samples.lowerBound } ?? 0
            part.crossFade.out =
                after.map { part.samples.upperBound - sample(atFrame: $0.frames.lowerBound) } ?? 0
            let isCut = (
                in: placed.frames.lowerBound > 0 && before?.runsInto(placed) != true,
                out: placed.frames.upperBound < frameCount && after.map(placed.runsInto) != true
            )
            part.ramp = (isCut.in ? SoundPart.rampLength : 0, isCut.out ? SoundPart.rampLength : 0)
            return part
        }.sorted { $0.samples.lowerBound < $1.samples.lowerBound }
    }
}

extension PlacedClip {
    /// Whether the next clip carries the same sound straight on, so that there is no cut in it.
    fileprivate func runsInto(_ next: PlacedClip) -> Bool {
        let end = clock.start + clock.step * Rational(frames.count)
        return [clip, next.clip].allSatisfy { $0.speed == 1 && !$0.reverse && !$0.loop && $0.audio }
            && clip.source == next.clip.source && clip.audioTrack == next.clip.audioTrack
            && clip.volume == next.clip.volume
            && Sound.index(at: end) == Sound.index(at: next.clock.start)
    }
}

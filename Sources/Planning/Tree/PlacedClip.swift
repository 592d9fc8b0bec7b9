import FoundationEssentials
import HalationCore
import HalationTimeline

/// A clip with its place in its film, and with all that it names looked up. It is a class only
/// so that passing it around is cheap.
package final class PlacedClip: Sendable {
    /// What a clip plays.
    struct Content {
        var media: MediaFile?
        var film: FilmNode?
        var picture: PictureNode?
        var sound: SoundNode?
    }

    package let clip: Clip
    /// Its key path in its timeline's file, such as `layers[2]`.
    package let place: String
    /// The video, still or sound that it plays, if any.
    package let media: MediaFile?
    /// The film that it plays, even if only its sound. To draw it, ask `picture`.
    package let film: FilmNode?
    /// Nil where it has none, or is told to leave it out.
    package let picture: PictureNode?
    let sound: SoundNode?
    /// The film's frames that it takes. A layer may start before the film does.
    package let frames: Range<Int>
    /// The source times of its frames.
    package let clock: SourceClock
    let animation: ClipAnimation
    /// How it takes over from the clip before it, and over how many frames.
    let transition: (effect: BoundEffect, frameCount: Int)?

    init(
        _ clip: Clip, place: String, content: Content, frames: Range<Int>, clock: SourceClock,
        animation: ClipAnimation, transition: (BoundEffect, Int)?
    ) {
        self.clip = clip
        self.place = place
        (media, film, picture, sound) = (
            content.media, content.film, content.picture, content.sound
        )
        self.frames = frames
        self.clock = clock
        self.animation = animation
        self.transition = transition
    }

    /// Whether it plays its source forwards at that source's own speed.
    package var playsPlainly: Bool { clip.speed == 1 && !clip.reverse && clock.ramp == nil }

    var sideInputs: [SideInput] { animation.sideInputs + (transition?.effect.sideInputs ?? []) }

    /// What messages call the clip.
    package var name: String { place + (clip.source.map { " (\($0.lastPathComponent))" } ?? "") }

    /// When some of its source's times play in a film at this rate, if it plays them forwards.
    package func filmTimes(of times: Range<Time>, at fps: Rational) -> Range<Time>? {
        guard clip.speed > 0, !clip.reverse else { return nil }
        let start = Rational(frames.lowerBound) / fps
        let length = Rational(min(frames.count, clock.period)) / fps
        let ends = [times.lowerBound, times.upperBound].map { time in
            clock.ramp.flatMap { Time(rounding: $0.time(after: (time - clip.in).seconds)) }
                ?? (time - clip.in) / clip.speed
        }
        let own = (ends[0]..<ends[1]).clamped(to: 0..<length)
        return own.isEmpty ? nil : start + own.lowerBound..<start + own.upperBound
    }

    /// A fade starts from nothing in a clip's first frame, and reaches nothing in its last.
    func opacity(inFrame frame: Int, at fps: Rational) -> Double {
        func fade(_ frames: Int, over length: Time) -> Double {
            length > 0 ? min((Rational(frames) / fps / length).doubleValue, 1) : 1
        }
        let own = frame - frames.lowerBound
        return animation.opacity.value(at: (Rational(own) / fps).seconds).x
            * fade(own, over: clip.fadeIn) * fade(frames.count - 1 - own, over: clip.fadeOut)
    }
}

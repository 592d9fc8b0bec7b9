import FoundationEssentials
import HalationCore
import HalationEffects
import HalationTimeline

/// A clip with its place in the film, and with all that it names looked up. It is a class only
/// so that passing it around is cheap.
package final class PlacedClip: Sendable {
    /// What the clip draws.
    package enum Picture: Sendable {
        case video(VideoInfo)
        case still(VideoInfo)
        case color(Color)
        case title(String)
        case subtitles(URL)
        case nothing
    }

    package struct Source: Sendable {
        package let url: URL
        package let info: SourceInfo
    }

    package let clip: Clip
    /// Its key path in the timeline, such as `layers[2]`.
    package let place: String
    package let picture: Picture
    package let source: Source?
    /// The film's frames that it takes. A layer may start before the film does.
    package let frames: Range<Int>
    /// The source times of its frames.
    package let clock: SourceClock
    package let looks: Looks
    /// How it takes over from the clip before it, and over how many frames.
    let transition: (effect: BoundEffect, frameCount: Int)?

    init(
        _ clip: Clip, place: String, picture: Picture, source: Source?, frames: Range<Int>,
        clock: SourceClock, looks: Looks, transition: (BoundEffect, Int)?
    ) {
        self.clip = clip
        self.place = place
        self.picture = picture
        self.source = source
        self.frames = frames
        self.clock = clock
        self.looks = looks
        self.transition = transition
    }

    /// What messages call the clip.
    package var name: String { place + (clip.source.map { " (\($0.lastPathComponent))" } ?? "") }

    /// Whether its picture comes from a decoder or from libass.
    package var needsFrames: Bool {
        switch picture {
        case .video, .still, .title, .subtitles: true
        case .color, .nothing: false
        }
    }
}

/// A clip's effects and animated keys, checked and ready to be evaluated.
package struct Looks: Sendable {
    var effects: [BoundEffect]
    var inputLut: EffectDefinition?
    var scale: Curve
    var position: Curve
    var rotation: Curve
    var opacity: Curve
    var volume: Curve
}

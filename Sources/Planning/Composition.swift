import FoundationEssentials
import HalationCore
import HalationEffects
import HalationTimeline

/// A timeline that has been checked against its sources and laid out to the frame.
///
/// It is a plain value. Each of its frames is a pure function of it and the frame's number.
public struct Composition: Sendable {
    /// The timeline, with the size and the rate that it came to.
    public internal(set) var timeline: Timeline
    /// The frame's size.
    public internal(set) var size: Size
    /// Frames a second.
    public let fps: Rational
    /// How many frames the film has.
    public let frameCount: Int
    /// What was wrong with the input, though not so wrong as to stop.
    public package(set) var warnings: [HalationError]

    /// The main clips, and then the layers that show or sound within the film.
    package let clips: [PlacedClip]
    package let segments: [Segment]
    let outputEffects: [BoundEffect]
    /// Rendered pixels per timeline pixel.
    package internal(set) var pixelScale: Double
    /// Every file that the film is made from.
    package var inputs: [URL]

    /// How long the film lasts.
    public var duration: Time { time(ofFrame: frameCount) }

    /// The frames of the film that each main clip takes, transitions included.
    public var clipFrames: [Range<Int>] { clips.prefix(timeline.clips.count).map(\.frames) }

    /// When a frame starts.
    public func time(ofFrame frame: Int) -> Time { Rational(frame) / fps }

    /// The frame that is on screen at a time.
    public func frame(at time: Time) throws(HalationError) -> Int {
        // Times are typed to the microsecond or less, and 0.033333 means the frame at 1/30.
        let frame = ((time + 0.000_001) * fps).roundedDown
        guard time >= 0, frame < frameCount else {
            throw HalationError(
                .invalidValue,
                "\(time.inWords) is outside the film, which ends at \(duration.inWords)")
        }
        return frame
    }

    /// The recording date of the first source.
    package var recordingDate: String? {
        clips.lazy.compactMap(\.source).first?.info.recordingDate
    }

    /// The clips that a frame shows, as indices into `clips`, from the bottom up.
    package func visibleClips(atFrame frame: Int) -> [Int] {
        let segment = segment(atFrame: frame)
        return segment.clips + segment.layers.filter { clips[$0].frames.contains(frame) }
    }
}

import FoundationEssentials
import HalationCore
import HalationTimeline

/// A timeline that has been checked against its sources and laid out to the frame.
///
/// It is a plain value. Each of its frames is a pure function of it and the frame's number.
public struct Composition: Sendable {
    /// The timeline, with the size and the frame rate that it came to.
    public internal(set) var timeline: Timeline
    /// The frame size, in pixels.
    public internal(set) var size: Size
    /// The frame rate, in frames a second.
    public let fps: Rational
    /// How many frames the film has.
    public let frameCount: Int
    /// What was wrong with the input, though not so wrong as to stop.
    public package(set) var warnings: [HalationError]

    /// The root of its tree of pictures.
    package let picture: FilmNode
    package let color: ColorPipeline
    /// Each film of the tree once, before all that are in it.
    package let films: [FilmNode]
    /// The timecode of its first frame.
    package let timecode: Timecode?
    /// Rendered pixels per timeline pixel.
    package internal(set) var pixelScale: Double
    /// Whether any of its effects is a user's own code.
    package let hasOwnShaders: Bool
    /// Every file that the film is made from.
    package var inputs: [URL]

    /// How long the film lasts.
    public var duration: Time { time(ofFrame: frameCount) }

    /// The frames of the film that each main clip takes, transitions included.
    public var clipFrames: [Range<Int>] { picture.mainClips.map(\.frames) }

    /// When a frame starts.
    public func time(ofFrame frame: Int) -> Time { picture.time(ofFrame: frame) }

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

    package func resolve(_ time: TypedTime) throws -> Time {
        try time.resolved(at: fps, from: timecode)
    }

    /// The root of its graph of sounds. With none, the film has no sound track.
    package var sound: SoundMix? { picture.sound }

    /// The samples of some frames, each of which starts at the nearest one.
    package func samples(of frames: Range<Int>) -> Range<Int> { Sound.samples(of: frames, at: fps) }

    /// The clips of all its films.
    package var allClips: some Collection<PlacedClip> { films.lazy.flatMap(\.clips) }

    /// Whether the film is to have an alpha channel, where its codec allows one.
    package var isTransparent: Bool { timeline.output.background.alpha < 1 }

    /// The recording date of the first source.
    package var recordingDate: String? {
        allClips.lazy.compactMap(\.media).first?.info.recordingDate
    }
}

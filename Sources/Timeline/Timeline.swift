import FoundationEssentials
import HalationCore
import HalationJSON

/// A film as a document: what plays, in what order, through which effects.
public struct Timeline: Hashable, Sendable {
    /// The film's name, which the output carries.
    public var title: String?
    /// The size, frame rate and colour of the finished film.
    public var output: Output
    /// The main clips, which play one after another and set the film's length.
    public var clips: [Clip]
    /// Clips that are drawn on top in this order, and cut off where the main clips end.
    public var layers: [Clip]
    /// The chapters of the output. With none, a film of one source has that source's.
    public var chapters: [Chapter] = []
    /// Where effects and fonts are looked up first. Nil means the working folder.
    public var folder: URL?
    /// Warnings about what was left out when it was read from a file or a folder of footage.
    public package(set) var warnings: [HalationError] = []
    /// What errors call the timeline: the file that it was read from.
    package var fileName: String?
    package var file: URL?
    package var schema: JSON?
    package var metadata: JSON?

    /// A timeline of the given clips.
    public init(title: String? = nil, output: Output = Output(), clips: [Clip], layers: [Clip] = [])
    {
        self.title = title
        self.output = output
        self.clips = clips
        self.layers = layers
    }

    package var baseFolder: URL { folder ?? .currentDirectory() }
}

/// The format of the finished film. What is nil comes from the first video.
public struct Output: Hashable, Sendable {
    /// The frame's size.
    public var size: Resolution?
    /// The size that parameters in pixels refer to, if that is not `size`.
    public var referenceSize: Size?
    /// The frame rate. A rate within 1% of a standard one becomes that one.
    public var fps: Rational?
    /// SDR, or one of the kinds of HDR.
    public var color = Transfer.sdr
    /// What fills the bars, and shows through anything transparent.
    public var background = Color.black
    /// Effects that run on the finished frame.
    public var effects: [Effect] = []
    /// The channel layout of its sound.
    public var channels = ChannelLayout.stereo
    /// Sound effects that run on the whole mix.
    public var audioEffects: [Effect] = []
    /// The timecode of its first frame, or `source` for that of the first source.
    public var timecode: String?
    package var metadata: JSON?

    /// An SDR output on black.
    public init(size: Resolution? = nil, fps: Rational? = nil) {
        self.size = size
        self.fps = fps
    }
}

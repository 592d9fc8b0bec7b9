import FoundationEssentials

/// What Halation makes of a media file.
public struct SourceInfo: Hashable, Sendable {
    /// libav's name for the container.
    public package(set) var container: String
    /// The picture, if there is one. Cover art does not count.
    public package(set) var video: VideoInfo?
    /// The sound tracks, in the file's order.
    public package(set) var audioTracks: [AudioInfo] = []
    /// The track that plays unless a clip names another.
    public package(set) var defaultAudioTrack = 0
    /// Where the picture ends, or the sound if that is over half a second later. A still has none.
    public package(set) var duration: Time?
    /// When it was recorded, in ISO 8601.
    public package(set) var recordingDate: String?
    /// The label of its first frame.
    package var timecode: Timecode?
    /// How long after midnight its time 0 lies: by that label, or by a Broadcast WAV's own count.
    package var timeOfDay: Time?
    /// What is wrong with the file, though not so wrong that it cannot be played.
    public package(set) var warnings: [HalationError] = []
    /// What plays unless a clip names a track: the default one, or a camera's mono tracks together.
    package var defaultSound: [AudioInfo] = []
    /// What that leaves out.
    package var soundWarnings: [HalationError] = []
    package var chapters: [Chapter] = []
    /// The index of each stream of subtitles that are text, and the codec of each that is not.
    package var subtitles = Subtitles()
    /// Where the picture ends, if the sound goes on.
    package var pictureEnd: Time?
    /// The container's timestamp that counts as time 0, for all streams.
    package var origin: Time = 0
    /// The files that it is made of, if each frame is one.
    package var sequence: ImageSequence?
    /// The state that its files were in.
    package var stamp: FileStamp?

    package struct Subtitles: Hashable, Sendable {
        package var textStreams: [Int] = []
        package var otherCodecs: [String] = []
    }

    package init(container: String) {
        self.container = container
    }

    /// Throws if what was probed at `url` has been rewritten since. A deleted file plays on.
    package func checkIsUnchanged(at url: URL) throws(HalationError) {
        guard let stamp, let now = sequence?.stamp ?? FileStamp(url), now.isRewritten(since: stamp)
        else { return }
        throw HalationError(
            .unreadableFile,
            "it has changed since it was first read. Start again once it is whole.",
            file: url.displayPath)
    }

    /// Gives an image sequence, which has no rate of its own, this one. Other sources keep theirs.
    package mutating func pace(at rate: Rational) {
        guard let sequence else { return }
        video?.fps = rate
        duration = Rational(sequence.count) / rate
    }
}

/// A source's picture.
public struct VideoInfo: Hashable, Sendable {
    /// libav's name for the codec.
    public let codec: String
    /// libav's name for the pixel format.
    public let pixelFormat: String
    /// The nominal frames a second, or nil for a still.
    public package(set) var fps: Rational?
    /// libav's number for the codec's profile.
    package var profile = 0
    /// The first frame's format.
    package var format: FrameFormat
    /// What a PQ picture says of its light, or else the usual values.
    package var light = HDRMetadata()
    package var orientation = Orientation.upright
    /// A stored pixel's width over its height.
    package var pixelAspect: Rational = 1
    /// What the first frame itself says of that, which the container may overrule.
    package var codedAspect: Rational?
    package var streamIndex = 0
    /// Its packets' times are whole numbers of these.
    package var ticksPerSecond = 1
    /// Whether its packets say when they show. Otherwise its frames are counted from the start.
    package var hasTimestamps = true
    /// The order of each frame's fields, if the container alone says that it has any.
    package var fieldOrder: FieldOrder?
    /// What the container crops from each frame. `format` has the size that is left.
    package var crop: Crop?
    /// Whether it is a drawing, which has any size that is asked for.
    package var isVector = false

    /// Which lines of an interlaced frame are the earlier.
    package enum FieldOrder: Sendable { case topFirst, bottomFirst }

    package struct Crop: Hashable, Sendable {
        /// The size of the frames that it applies to, and where in them the picture starts.
        package let uncropped: Size
        package let origin: SIMD2<Int>

        package init(uncropped: Size, origin: SIMD2<Int>) {
            self.uncropped = uncropped
            self.origin = origin
        }
    }

    package init(codec: String, pixelFormat: String, format: FrameFormat) {
        self.codec = codec
        self.pixelFormat = pixelFormat
        self.format = format
    }

    /// The size as a player shows it: upright, and in square pixels.
    public var size: Size { displayedSize(of: format.size) }

    /// How light is encoded.
    public var transfer: Transfer { format.color.transfer }

    /// Whether the picture has transparency.
    public var hasAlpha: Bool { format.pixels.hasAlpha }

    /// All that decides which pictures its file gives, as a cache's keys name it.
    package var identity: String {
        let parts: [any CustomStringConvertible] = [
            codec, pixelFormat, fps ?? 0, format.size, format.color, orientation.degrees,
            orientation.isMirrored, pixelAspect, streamIndex, hasTimestamps,
        ]
        return parts.map(\.description).joined(separator: " ")
    }

    /// The displayed size of a frame that is stored at `stored`.
    package func displayedSize(of stored: Size, pixelAspect changed: Rational? = nil) -> Size {
        let width = max((Rational(stored.width) * (changed ?? pixelAspect)).rounded, 1)
        let square = Size(width: width, height: stored.height)
        return orientation.isTransposed ? square.transposed : square
    }
}

/// One of a source's sound tracks.
public struct AudioInfo: Hashable, Sendable {
    /// libav's name for the codec.
    public let codec: String
    /// Samples a second.
    public let sampleRate: Int
    /// The number of channels.
    public let channels: Int
    package let streamIndex: Int
    /// Nil where all its channels play as they are labelled, and no others beside them.
    package var routing: Routing?

    /// The part that a track has in a sound whose channels are picked from one track or several.
    package struct Routing: Hashable, Sendable {
        /// The channels of that whole sound, and which of the track's each is, if any.
        package let speakers: [Speaker]
        package let channels: [Int?]

        package init(speakers: [Speaker], channels: [Int?]) {
            (self.speakers, self.channels) = (speakers, channels)
        }
    }

    package init(codec: String, sampleRate: Int, channels: Int, streamIndex: Int) {
        self.codec = codec
        self.sampleRate = sampleRate
        self.channels = channels
        self.streamIndex = streamIndex
    }
}

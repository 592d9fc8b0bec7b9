import FoundationEssentials

/// What probing finds in a media file: its container, its tracks and its length.
public struct SourceInfo: Hashable, Sendable {
    /// libav's name for the container.
    public package(set) var container: String
    /// The picture, if there is one. Cover art does not count.
    public package(set) var video: VideoInfo?
    /// The sound tracks, in the file's order.
    public package(set) var audioTracks: [AudioInfo] = []
    /// The index in `audioTracks` of the track that plays unless a clip names another.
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

/// One of a source's sound tracks.
public struct AudioInfo: Hashable, Sendable {
    /// libav's name for the codec.
    public let codec: String
    /// The sample rate in hertz.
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

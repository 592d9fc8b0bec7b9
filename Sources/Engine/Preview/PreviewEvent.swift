/// One thing that a preview has for its reader. Exactly one of the properties is set.
public struct PreviewEvent: Sendable {
    /// A frame to show now.
    public internal(set) var frame: PreviewFrame?
    /// Sound to queue.
    public internal(set) var sound: PreviewSound?
    /// The new status, after a change.
    public internal(set) var status: PreviewStatus?
    /// Something wrong, which the preview plays on in spite of.
    public internal(set) var warning: HalationError?
    /// Why a frame could not be drawn. The preview has paused, and stays open.
    public internal(set) var error: HalationError?
}

/// A frame of a preview.
public struct PreviewFrame: Sendable {
    /// Its number in the film, from 0.
    public let number: Int
    /// When it starts in the film.
    public let time: Time
    /// Its pixels, in the form that the settings ask for.
    public let still: Still
    /// The seconds that rendering it took, without decoding.
    public let renderSeconds: Double
    /// Whether it is from proxies. A paused frame that is gets drawn again from the originals.
    public let isFromProxies: Bool
    /// Whether an effect's feedback has been warmed up only briefly. A paused frame that has is
    /// drawn again, exactly.
    public internal(set) var isApproximate = false
    /// How much had been played before it, over all runs and loops.
    var streamTime: Time = 0
}

/// A block of a preview's sound.
public struct PreviewSound: Hashable, Sendable {
    /// When it starts in the film.
    public let time: Time
    /// Interleaved stereo, at 48 kHz.
    public let samples: [Float]
    /// The blocks of one run follow each other without a gap.
    public let run: Int
    var streamTime: Time = 0
}

/// Whether a preview is playing, and how well it keeps up.
public struct PreviewStatus: Hashable, Sendable {
    /// The playback speed: 1 in real time, 0 when paused, and negative in reverse.
    public internal(set) var rate = 0
    /// It goes up with each seek, pause and change of rate. Queued sound of an earlier run is
    /// stale.
    public internal(set) var run = 0
    /// Whether frames have been late in the last second.
    public internal(set) var isBehind = false
    /// The size that frames are drawn at, which is lowered until the preview keeps up.
    public internal(set) var size: Size
    /// How many frames have been left out so far.
    public internal(set) var framesDropped = 0
    /// The fraction of the film's proxies that is made, from 0 to 1.
    public internal(set) var proxyFraction = 1.0

    /// Whether it is playing, forwards or in reverse.
    public var isPlaying: Bool { rate != 0 }
}

import HalationCore

/// A way to compress the sound.
public struct AudioCodec: Choice {
    /// What `--audio-codec` calls it, such as `aac`.
    public let name: String
    let encoder: String
    /// Bits a second in stereo, or 0 where nothing is lost.
    let bitrate: Int

    package var isLossy: Bool { bitrate > 0 }

    /// AAC at 192 kb/s in stereo.
    public static let aac = AudioCodec(name: "aac", encoder: "aac", bitrate: 192_000)
    /// Opus at 160 kb/s in stereo.
    public static let opus = AudioCodec(name: "opus", encoder: "libopus", bitrate: 160_000)
    /// FLAC, at 16 bits.
    public static let flac = AudioCodec(name: "flac", encoder: "flac", bitrate: 0)
    /// Plain 16-bit samples.
    public static let pcm = AudioCodec(name: "pcm", encoder: "pcm_s16le", bitrate: 0)
    /// Plain 24-bit samples.
    public static let pcm24 = AudioCodec(name: "pcm24", encoder: "pcm_s24le", bitrate: 0)
    /// No sound track.
    public static let silent = AudioCodec(name: "none", encoder: "", bitrate: 0)
    /// Every audio codec, and none.
    public static let allCases = [aac, opus, flac, pcm, pcm24, silent]
}

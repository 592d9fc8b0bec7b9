import CHalationLibav
import HalationCore

/// A kind of output file. Its name is its usual extension.
public struct Container: Choice {
    /// What `--format` calls it, such as `mp4`.
    public let name: String
    /// libavformat's name for it.
    let muxer: String
    /// What it can hold, with the default first.
    package let videoCodecs: [VideoCodec]
    package let audioCodecs: [AudioCodec]

    private init(
        _ name: String, muxer: String? = nil, video: [VideoCodec] = [], audio: [AudioCodec] = []
    ) {
        self.name = name
        self.muxer = muxer ?? name
        videoCodecs = video
        audioCodecs = audio
    }

    /// MPEG-4.
    public static let mp4 = Container(
        "mp4", video: [.h264, .hevc, .av1, .vp9], audio: [.aac, .opus, .flac])
    /// QuickTime.
    public static let mov = Container(
        "mov", video: [.h264, .hevc, .prores, .dnxhr], audio: [.aac, .pcm, .pcm24])
    /// The Material Exchange Format, in its pattern OP1a.
    public static let mxf = Container("mxf", video: [.dnxhr, .prores], audio: [.pcm24, .pcm])
    /// Matroska, which holds every codec.
    public static let mkv = Container(
        "mkv", muxer: "matroska", video: VideoCodec.allCases,
        audio: [.aac, .opus, .flac, .pcm, .pcm24])
    /// WebM.
    public static let webm = Container("webm", video: [.vp9, .av1], audio: [.opus])
    /// An MPEG transport stream.
    public static let ts = Container(
        "ts", muxer: "mpegts", video: [.h264, .hevc], audio: [.aac, .opus])
    /// HTTP Live Streaming in fragmented MP4: a master playlist, and a folder for each size.
    public static let hls = Container("m3u8", muxer: "hls", video: [.h264, .hevc], audio: [.aac])
    /// Uncompressed pictures, with no sound.
    public static let y4m = Container("y4m", muxer: "yuv4mpegpipe", video: [.raw])
    /// A PNG file for each frame.
    public static let png = Container("png", muxer: "image2pipe", video: [.png])
    /// An animation in 256 colours that loops, with no sound.
    public static let gif = Container("gif", video: [.gif])
    /// Uncompressed sound alone.
    public static let wav = Container("wav", audio: [.pcm, .pcm24])
    /// Lossless sound alone.
    public static let flac = Container("flac", audio: [.flac])
    /// AAC sound alone.
    public static let m4a = Container("m4a", muxer: "ipod", audio: [.aac])
    /// Opus sound alone.
    public static let opus = Container("opus", audio: [.opus])
    /// Every container that can be written.
    public static let allCases = [
        mp4, mov, mxf, mkv, webm, ts, hls, y4m, png, gif, wav, flac, m4a, opus,
    ]

    /// The container that a file's extension means, if any.
    package init?(extension name: String) {
        let others: [String: Container] = ["m4v": .mp4, "ogg": .opus]
        guard let found = others[name.lowercased()] ?? (try? Container(named: name)) else {
            return nil
        }
        self = found
    }

    /// Whether libavformat can put what an encoder writes into it.
    func holdsOutput(of encoder: EncoderKind) -> Bool {
        guard videoCodecs.count > 1, let format = av_guess_format(muxer, nil, nil) else {
            return false
        }
        // Matroska also takes the codecs that have a tag in AVI, which it does not say when asked.
        return avformat_query_codec(format, encoder.id, FF_COMPLIANCE_NORMAL) == 1
            || (self == .mkv && av_codec_get_tag(format.pointee.codec_tag, encoder.id) != 0)
    }

    var isMPEG4: Bool { [.mp4, .mov, .m4a].contains(self) }

    package var holdsChapters: Bool { isMPEG4 || [.mkv, .webm, .opus].contains(self) }
    package var holdsSubtitles: Bool { [.mp4, .mov, .mkv, .webm, .hls].contains(self) }
    package var holdsTimecode: Bool { [.mp4, .mov, .mxf, .mkv, .webm].contains(self) }

    /// Whether it keeps a codec's parameter sets in its header, rather than in the stream.
    var hasGlobalHeader: Bool { self != .ts }
}

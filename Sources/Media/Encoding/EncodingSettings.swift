import HalationCore

/// How a film is compressed. What is nil takes its default for the container and the codec.
public struct EncodingSettings: Hashable, Sendable {
    /// The kind of file, where its name does not tell.
    public var container: Container?
    /// The picture's codec.
    public var codec: VideoCodec?
    /// What compresses the picture. An encoder's name implies its codec.
    public var encoder = EncoderChoice.auto
    /// The sound's codec.
    public var audioCodec: AudioCodec?
    /// Constant quality, on the encoder's own scale. Lower is better.
    public var crf: Double?
    /// Bits a second for the picture, instead of `crf`.
    public var bitrate: Int?
    /// Bits a second for the sound, in AAC or Opus.
    public var audioBitrate: Int?
    /// The quality of ProRes or DNxHR, such as `hq`, or else the encoder's own name for a profile.
    /// Without a codec, it means ProRes where the container holds that and has a profile so named.
    public var profile: String?
    /// The time from one key frame to the next, with none between. It is rounded to whole frames.
    public var keyframeInterval: Time?
    /// The encoder's trade between speed and size, such as `slow`.
    public var preset: String?
    /// libav's name for the pixel format, such as `yuv420p10le`.
    public var pixelFormat: String?
    /// Any other options of the encoder, as FFmpeg names them.
    public var encoderOptions: [String: String] = [:]

    /// Settings that leave every choice to the container and the encoder.
    public init() {}

    /// What a container will hold, or why it cannot hold what was asked for.
    package func codecs(
        in container: Container, isHDR: Bool
    ) throws -> (video: VideoCodec?, audio: AudioCodec?) {
        func choose<Codec: Choice>(
            _ wanted: Codec?, among known: [Codec], for part: String
        ) throws -> Codec? {
            guard let wanted, !known.contains(wanted) else { return wanted ?? known.first }
            let names = known.filter { Codec.allCases.contains($0) }.map(\.name)
            let ways = [names.listed(with: "or"), container == .mkv ? "" : "an .mkv file"]
            let hint = "Use \(ways.filter { !$0.isEmpty }.joined(separator: ", or "))."
            throw HalationError(
                .invalidSettings, "a .\(container) file cannot hold \(wanted) \(part). \(hint)")
        }
        guard crf == nil || bitrate == nil else {
            throw HalationError(
                .invalidSettings, "set either a quality (crf) or a bit rate, not both")
        }
        var video = codec
        var known = container.videoCodecs
        if let named = try encoder.named() {
            let written = VideoCodec(writtenBy: named)
            if let codec, codec != written {
                throw HalationError(
                    .invalidSettings, "\(named.name) encodes \(written), not \(codec)")
            }
            video = written
            if !VideoCodec.allCases.contains(written), container.holdsOutput(of: named) {
                known.append(written)
            }
        }
        if video == nil, container != .mxf, known.contains(.prores),
            (try? MasterProfile.named(profile, of: .prores)) != nil
        {
            video = .prores
        }
        // Phones and televisions play no H.264 of ten bits.
        if video == nil, isHDR, known.contains(.hevc) { video = .hevc }
        video = try choose(video, among: known, for: "video")
        let isMaster = [.prores, .dnxhr].contains(video) && audioBitrate == nil
        let audio =
            audioCodec == .silent
            ? nil
            : try choose(
                audioCodec ?? (isMaster ? .pcm24 : nil), among: container.audioCodecs, for: "sound")
        return (video, audio)
    }
}

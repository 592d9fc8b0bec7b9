import CHalationLibav
import HalationCore

extension Muxer {
    package enum Destination {
        /// A file that can be rewritten, and so gets its index first.
        case file(path: String)
        /// A pipe or a device.
        case stream(path: String)
        case standardOutput
        /// An empty folder, for a playlist and its segments.
        case folder(path: String)
    }

    /// What the playlist in a folder is called.
    package static let playlistName = "index.m3u8"

    /// Starts an export's file. `header` is that of a joined picture, in place of its encoder's.
    package convenience init(
        _ destination: Destination, container: Container, video: VideoEncoder?,
        audio: AudioEncoder?, extras: FilmExtras, header: StreamHeader? = nil
    ) throws {
        let fragments = "+frag_keyframe+empty_moov+delay_moov+default_base_moof"
        let (address, layout) =
            switch destination {
            case .file(let path): ("file:\(path)", "+faststart")
            case .stream(let path): ("file:\(path)", fragments)
            case .folder(let path): ("file:\(path)/\(Self.playlistName)", "")
            case .standardOutput: ("pipe:1", fragments)
            }
        try self.init(container.muxer, at: address)
        if let video {
            let stream = try add(.video, from: video.codec)
            try Self.describe(stream.pointee.codecpar, with: header ?? video.header, in: container)
            try video.recipe.target.metadata?.attach(to: stream)
        }
        if let audio { try add(.audio, from: audio.codec) }
        // A stream's subtitles are files of their own.
        if container != .hls { try add(extras.subtitles, with: SubtitleEncoder(for: container)) }
        try add(extras.chapters, until: extras.duration)
        var options = container.isMPEG4 ? ["movflags": layout + "+write_colr"] : [:]
        // Past 4 GiB a WAV becomes RF64, by EBU Tech 3306.
        if container == .wav { options["rf64"] = "auto" }
        if case .folder(let path) = destination {
            // Each key frame starts a segment.
            options = [
                "hls_segment_type": "fmp4", "hls_playlist_type": "vod", "hls_time": "0.001",
                "hls_flags": "independent_segments", "hls_segment_filename": "file:\(path)/%d.m4s",
            ]
        }
        try start(tags: extras.tags, options: options)
    }

    private static func describe(
        _ picture: UnsafeMutablePointer<AVCodecParameters>, with header: StreamHeader,
        in container: Container
    ) throws {
        try picture.setHeader(header.declared ?? header.bytes)
        // Apple's players take HEVC only as `hvc1`. The others allow parameter sets in the stream.
        let tag =
            switch picture.pointee.codec_id {
            case AV_CODEC_ID_HEVC: header.isChanging ? "hev1" : "hvc1"
            case AV_CODEC_ID_H264 where header.isChanging: "avc3"
            default: ""
            }
        if container.isMPEG4 || container == .hls, !tag.isEmpty {
            picture.pointee.codec_tag = tag.utf8.reversed().reduce(0) { $0 << 8 | UInt32($1) }
        }
    }
}

import CHalationLibav
import HalationCore

/// Writes a picture's and a sound's packets into one file.
package final class Muxer {
    package enum Destination {
        /// A file that can be rewritten, and so gets its index first.
        case file(path: String)
        /// A pipe or a device.
        case stream(path: String)
        case standardOutput
    }

    package enum Track { case video, audio }

    private let handle: UnsafeMutablePointer<AVFormatContext>
    private var streams: [Track: UnsafeMutablePointer<AVStream>] = [:]
    private let container: Container

    /// `header` is that of a joined picture, in place of its encoder's.
    package init(
        _ destination: Destination, container: Container, video: VideoEncoder?,
        audio: AudioEncoder?, tags: [String: String], header: StreamHeader? = nil
    ) throws {
        // The protocol's name keeps libav from reading anything into the path.
        let (address, canRewrite) =
            switch destination {
            case .file(let path): ("file:\(path)", true)
            case .stream(let path): ("file:\(path)", false)
            case .standardOutput: ("pipe:1", false)
            }
        var context: UnsafeMutablePointer<AVFormatContext>?
        try avformat_alloc_output_context2(&context, nil, container.muxer, address)
            .check(.encoderUnavailable, "write \(container) files")
        handle = try allocated(context)
        self.container = container
        // This allows Y4M deeper than 8 bits, and FLAC in MP4.
        handle.pointee.strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL
        for (key, value) in tags {
            av_dict_set(&handle.pointee.metadata, key, value, 0)
        }
        if let video { try describe(add(.video, from: video.codec), with: header ?? video.header) }
        if let audio { try add(.audio, from: audio.codec) }
        if container.isMPEG4 {
            let layout =
                canRewrite ? "+faststart" : "+frag_keyframe+empty_moov+delay_moov+default_base_moof"
            av_opt_set(handle.pointee.priv_data, "movflags", layout + "+write_colr", 0)
        }
        try avio_open(&handle.pointee.pb, address, AVIO_FLAG_WRITE).check(.writeFailed, "open it")
        let (status, complaint) = LibavLog.listen { [handle] in avformat_write_header(handle, nil) }
        try status.check(
            complaint == nil ? .writeFailed : .invalidSettings, "start it", detail: complaint)
    }

    deinit {
        avio_closep(&handle.pointee.pb)
        avformat_free_context(handle)
    }

    @discardableResult
    private func add(
        _ track: Track, from codec: Codec
    ) throws -> UnsafeMutablePointer<AVCodecParameters> {
        let stream = try allocated(avformat_new_stream(handle, nil))
        try avcodec_parameters_from_context(stream.pointee.codecpar, codec.handle).check(
            .encoderFailed, "describe \(codec.name)")
        stream.pointee.time_base = codec.handle.pointee.time_base
        if track == .video {
            stream.pointee.avg_frame_rate = codec.handle.pointee.framerate
            stream.pointee.sample_aspect_ratio = codec.handle.pointee.sample_aspect_ratio
        }
        streams[track] = stream
        return stream.pointee.codecpar
    }

    private func describe(
        _ picture: UnsafeMutablePointer<AVCodecParameters>, with header: StreamHeader
    ) throws {
        av_freep(&picture.pointee.extradata)
        picture.pointee.extradata_size = Int32(header.bytes.count)
        if !header.bytes.isEmpty {
            let size = header.bytes.count
            let copy = try allocated(av_mallocz(size + Int(AV_INPUT_BUFFER_PADDING_SIZE)))
            picture.pointee.extradata = copy.initializeMemory(
                as: UInt8.self, from: header.bytes, count: size)
        }
        // Apple's players take HEVC only as `hvc1`. The others allow parameter sets in the stream.
        let tag =
            switch picture.pointee.codec_id {
            case AV_CODEC_ID_HEVC: header.isChanging ? "hev1" : "hvc1"
            case AV_CODEC_ID_H264 where header.isChanging: "avc3"
            default: ""
            }
        if container.isMPEG4, !tag.isEmpty {
            picture.pointee.codec_tag = tag.utf8.reversed().reduce(0) { $0 << 8 | UInt32($1) }
        }
    }

    package func write(_ packet: Packet, to track: Track) throws {
        guard let stream = streams[track]?.pointee else { return }
        packet.handle.pointee.stream_index = stream.index
        av_packet_rescale_ts(packet.handle, packet.handle.pointee.time_base, stream.time_base)
        packet.handle.pointee.time_base = stream.time_base
        if container == .gif {
            // A frame lasts until the next, and the last must be told how long.
            let delay = min(packet.handle.pointee.duration, Int64(UInt16.max))
            av_opt_set_int(handle.pointee.priv_data, "final_delay", delay, 0)
        }
        try av_interleaved_write_frame(handle, packet.handle).check(.writeFailed, "write it")
    }

    package func finish() throws {
        try av_write_trailer(handle).check(.writeFailed, "finish it")
        try avio_closep(&handle.pointee.pb).check(.writeFailed, "finish it")
    }
}

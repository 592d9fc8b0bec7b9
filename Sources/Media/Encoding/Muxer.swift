import CHalationLibav
import HalationCore

/// Writes a picture's and a sound's packets into one file.
package final class Muxer {
    package enum Track: Hashable {
        case video, audio
        case subtitles(Int)
    }

    private let handle: UnsafeMutablePointer<AVFormatContext>
    private let address: String
    private let isLive: Bool
    private var streams: [Track: UnsafeMutablePointer<AVStream>] = [:]
    /// The subtitles' packets, last first, until the other tracks have reached them.
    private var cues: [(packet: Packet, track: Track)] = []

    /// A file in one of libavformat's formats, which is yet to be given tracks and started.
    ///
    /// `address` starts with its protocol, which keeps libav from reading anything into a path. If
    /// `isLive`, no packet waits for those of the other track.
    init(_ format: String, at address: String, isLive: Bool = false) throws {
        var context: UnsafeMutablePointer<AVFormatContext>?
        try avformat_alloc_output_context2(&context, nil, format, address)
            .check(.encoderUnavailable, "write \(format) files")
        handle = try allocated(context)
        self.address = address
        self.isLive = isLive
        // This allows Y4M deeper than 8 bits, and FLAC in MP4.
        handle.pointee.strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL
    }

    deinit {
        avio_closep(&handle.pointee.pb)
        avformat_free_context(handle)
    }

    /// Adds a track in an open encoder's time base.
    @discardableResult
    func add(_ track: Track, from codec: Codec) throws -> UnsafeMutablePointer<AVStream> {
        let stream = try allocated(avformat_new_stream(handle, nil))
        try avcodec_parameters_from_context(stream.pointee.codecpar, codec.handle)
            .check(.encoderFailed, "describe \(codec.name)")
        stream.pointee.time_base = codec.handle.pointee.time_base
        if track == .video {
            stream.pointee.avg_frame_rate = codec.handle.pointee.framerate
            stream.pointee.sample_aspect_ratio = codec.handle.pointee.sample_aspect_ratio
        }
        streams[track] = stream
        return stream
    }

    /// Adds tracks of subtitles, whose packets are written along with the others.
    func add(_ tracks: [SubtitleTrack], with encoder: SubtitleEncoder) throws {
        for (number, track) in tracks.enumerated() {
            let stream = try allocated(avformat_new_stream(handle, nil))
            stream.pointee.codecpar.pointee.codec_type = AVMEDIA_TYPE_SUBTITLE
            stream.pointee.codecpar.pointee.codec_id = encoder.codec
            try stream.pointee.codecpar.setHeader(encoder.header)
            stream.pointee.time_base = AVRational(num: 1, den: 1_000)
            for case (let key, let value?) in [
                "language": track.language.map(encoder.code), "title": track.title,
            ] {
                av_dict_set(&stream.pointee.metadata, key, value, 0)
            }
            streams[.subtitles(number)] = stream
            cues += try encoder.packets(of: track.cues).map { ($0, .subtitles(number)) }
        }
        cues = cues.sorted { $0.packet.frame < $1.packet.frame }.reversed()
    }

    /// Adds chapters, of which the last ends at `end`.
    func add(_ chapters: [Chapter], until end: Time) throws {
        for (index, chapter) in chapters.enumerated() {
            let entry = try allocated(halation_new_chapter(handle))
            let next = chapters.dropFirst(index + 1).first?.at ?? end
            (entry.pointee.id, entry.pointee.time_base) = (
                Int64(index + 1), AVRational(num: 1, den: 1_000)
            )
            (entry.pointee.start, entry.pointee.end) = (
                Int64((chapter.at * 1_000).rounded), Int64((next * 1_000).rounded)
            )
            av_dict_set(&entry.pointee.metadata, "title", chapter.title, 0)
        }
    }

    /// Opens the file and writes its header. `options` are the format's own.
    func start(tags: [String: String] = [:], options: [String: String] = [:]) throws {
        for (key, value) in tags {
            av_dict_set(&handle.pointee.metadata, key, value, 0)
        }
        for (key, value) in options {
            try av_opt_set(handle.pointee.priv_data, key, value, 0)
                .check(.encoderUnavailable, "set \(key)")
        }
        guard handle.pointee.oformat.pointee.flags & AVFMT_NOFILE == 0 else {
            return try writeHeader()
        }
        try check(avio_open(&handle.pointee.pb, address.systemPath, AVIO_FLAG_WRITE), "open it")
        // Whole frames are written from where they lie, and not through the buffer, unless the
        // protocol takes only small writes, as it does for anything but a pipe.
        if isLive, handle.pointee.pb.pointee.max_packet_size == 0 {
            handle.pointee.pb.pointee.direct = 1
        }
        guard let picture = streams[.video]?.pointee.codecpar.pointee,
            picture.codec_id == AV_CODEC_ID_WRAPPED_AVFRAME
        else { return try writeHeader() }
        let header = Array(Y4MColorTag.adding(picture, to: try headerText()).utf8)
        avio_write(handle.pointee.pb, header, Int32(header.count))
    }

    /// What the muxer starts its file with, which is kept from the file.
    private func headerText() throws -> String {
        let file = handle.pointee.pb
        defer { handle.pointee.pb = file }
        try check(avio_open_dyn_buf(&handle.pointee.pb), "start it")
        defer {
            var bytes: UnsafeMutablePointer<UInt8>?
            avio_close_dyn_buf(handle.pointee.pb, &bytes)
            av_free(bytes)
        }
        try writeHeader()
        var bytes: UnsafeMutablePointer<UInt8>?
        let count = Int(avio_get_dyn_buf(handle.pointee.pb, &bytes))
        return String(decoding: UnsafeBufferPointer(start: bytes, count: count), as: UTF8.self)
    }

    private func writeHeader() throws {
        let (status, complaint) = LibavLog.listen { avformat_write_header(handle, nil) }
        if let complaint { try status.check(.invalidSettings, "start it", detail: complaint) }
        try check(status, "start it")
    }

    /// How much has been written, while the file is open.
    var byteCount: Int { Int(handle.pointee.pb?.pointee.pos ?? 0) }

    package func write(_ packet: Packet, to track: Track) throws {
        if let time = packet.decodingTime, track == .video { try writeCues(until: time) }
        guard let stream = streams[track]?.pointee else { return }
        packet.handle.pointee.stream_index = stream.index
        av_packet_rescale_ts(packet.handle, packet.handle.pointee.time_base, stream.time_base)
        packet.handle.pointee.time_base = stream.time_base
        if stream.codecpar.pointee.codec_id == AV_CODEC_ID_GIF {
            // A frame lasts until the next, and the last must be told how long.
            let delay = min(packet.handle.pointee.duration, Int64(UInt16.max))
            av_opt_set_int(handle.pointee.priv_data, "final_delay", delay, 0)
        }
        if stream.codecpar.pointee.codec_id == AV_CODEC_ID_WRAPPED_AVFRAME,
            halation_write_y4m_frame(handle.pointee.pb, packet.handle) != 0
        {
            return try check(handle.pointee.pb.pointee.error, "write it")
        }
        let write = isLive ? av_write_frame : av_interleaved_write_frame
        try check(write(handle, packet.handle), "write it")
    }

    private func writeCues(until time: Time?) throws {
        while let (packet, track) = cues.last, time.map({ packet.time ?? 0 <= $0 }) ?? true {
            cues.removeLast()
            try write(packet, to: track)
        }
    }

    package func finish() throws {
        try writeCues(until: nil)
        try check(av_write_trailer(handle), "finish it")
        try check(avio_closep(&handle.pointee.pb), "finish it")
    }

    private func check(_ status: Int32, _ action: String) throws {
        if isLive, status == -EPIPE { throw LiveStream.ReaderGone() }
        try status.check(.writeFailed, action)
    }
}

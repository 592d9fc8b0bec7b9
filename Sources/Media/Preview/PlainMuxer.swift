import CHalationLibav
import HalationCore

/// Writes packets into a container in the order in which they come, with no index at its front.
final class PlainMuxer {
    private let handle: UnsafeMutablePointer<AVFormatContext>

    /// `address` starts with its protocol. Each codec gets a stream, in that codec's time base.
    init(_ muxer: String, at address: String, codecs: [Codec]) throws {
        var context: UnsafeMutablePointer<AVFormatContext>?
        try avformat_alloc_output_context2(&context, nil, muxer, address)
            .check(.encoderUnavailable, "write \(muxer) files")
        handle = try allocated(context)
        for codec in codecs {
            let stream = try allocated(avformat_new_stream(handle, nil))
            try avcodec_parameters_from_context(stream.pointee.codecpar, codec.handle)
                .check(.encoderFailed, "describe \(codec.name)")
            stream.pointee.time_base = codec.handle.pointee.time_base
            stream.pointee.avg_frame_rate = codec.handle.pointee.framerate
        }
        try avio_open(&handle.pointee.pb, address, AVIO_FLAG_WRITE).check(.writeFailed, "open it")
        // Whole frames are written from where they lie, and not through the buffer, unless the
        // protocol takes only small writes, as it does for anything but a pipe.
        handle.pointee.pb.pointee.direct = handle.pointee.pb.pointee.max_packet_size == 0 ? 1 : 0
        try check(avformat_write_header(handle, nil), "start it")
    }

    deinit {
        avio_closep(&handle.pointee.pb)
        avformat_free_context(handle)
    }

    var byteCount: Int { Int(handle.pointee.pb?.pointee.pos ?? 0) }

    func write(_ packet: Packet, toStream index: Int) throws {
        let stream = try allocated(handle.pointee.streams[index])
        packet.handle.pointee.stream_index = stream.pointee.index
        av_packet_rescale_ts(
            packet.handle, packet.handle.pointee.time_base, stream.pointee.time_base)
        try check(av_write_frame(handle, packet.handle), "write it")
    }

    func finish() throws {
        try check(av_write_trailer(handle), "finish it")
        try check(avio_closep(&handle.pointee.pb), "finish it")
    }

    private func check(_ status: Int32, _ action: String) throws {
        if status == -EPIPE { throw LiveStream.ReaderGone() }
        try status.check(.writeFailed, action)
    }
}

extension Codec {
    /// An encoder for frames in `format`, which is yet to be opened.
    convenience init(encoder name: String, format: FrameFormat, rate: Rational, tick: Time) throws {
        guard let kind = avcodec_find_encoder_by_name(name) else {
            throw HalationError(.encoderUnavailable, "this build of libavcodec lacks \(name)")
        }
        try self.init(kind)
        handle.pointee.width = Int32(format.size.width)
        handle.pointee.height = Int32(format.size.height)
        handle.pointee.pix_fmt = format.pixels.libav
        handle.pointee.framerate = rate.libav
        handle.pointee.time_base = tick.libav
        handle.pointee.flags |= AV_CODEC_FLAG_GLOBAL_HEADER
        ColorTags(format).apply(to: self)
    }

    /// Encodes a frame that starts at `tick`.
    func encode(_ frame: Frame, at tick: Int) throws -> [Packet] {
        let picture = try CodecFrame(sharing: frame)
        ColorTags(frame.format).apply(to: picture)
        picture.handle.pointee.pts = Int64(tick)
        return try encode(picture)
    }
}

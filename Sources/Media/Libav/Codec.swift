import CHalationLibav
import HalationCore

/// A decoder or an encoder.
final class Codec {
    let handle: UnsafeMutablePointer<AVCodecContext>
    let name: String

    init(_ kind: UnsafePointer<AVCodec>) throws {
        LibavLog.install()
        handle = try allocated(avcodec_alloc_context3(kind))
        name = String(cString: kind.pointee.name)
    }

    /// An encoder, which is yet to be set up.
    convenience init(encoder name: String) throws {
        guard let kind = avcodec_find_encoder_by_name(name) else {
            throw HalationError(.encoderUnavailable, "this build of libavcodec lacks \(name)")
        }
        try self.init(kind)
    }

    /// A decoder for a stream, which is yet to be opened.
    convenience init(_ kind: UnsafePointer<AVCodec>?, decoding stream: MediaStream) throws {
        guard let kind else {
            throw HalationError(
                .unsupportedMedia, "this build of libav cannot decode \(stream.codecName)")
        }
        try self.init(kind)
        try avcodec_parameters_to_context(handle, stream.handle.pointee.codecpar)
            .check(.unsupportedMedia, "decode \(stream.codecName)")
        handle.pointee.pkt_timebase = stream.timeBase
    }

    /// What it needs, or has made, before the first packet.
    var header: [UInt8] {
        Array(
            UnsafeBufferPointer(
                start: handle.pointee.extradata, count: Int(handle.pointee.extradata_size)))
    }

    /// Gives a decoder that is yet to be opened another header than its stream's.
    func setHeader(_ bytes: [UInt8]) throws {
        av_freep(&handle.pointee.extradata)
        handle.pointee.extradata = try bytes.paddedCopy()
        handle.pointee.extradata_size = Int32(bytes.count)
    }

    deinit {
        var handle = Optional(handle)
        avcodec_free_context(&handle)
    }

    /// Sets it up for sound at the mix's sample rate.
    func takeSound(in format: AVSampleFormat, layout: ChannelLayout = .stereo) {
        handle.pointee.sample_fmt = format
        handle.pointee.sample_rate = Int32(Sound.rate)
        handle.pointee.time_base = Rational(1, Sound.rate).libav
        av_channel_layout_default(&handle.pointee.ch_layout, Int32(layout.count))
    }

    /// Sets an encoder up for frames whose times count `tick`s.
    func takePictures(in format: FrameFormat, rate: Rational, tick: Time) {
        handle.pointee.width = Int32(format.size.width)
        handle.pointee.height = Int32(format.size.height)
        handle.pointee.pix_fmt = format.pixels.libav
        handle.pointee.framerate = rate.libav
        handle.pointee.time_base = tick.libav
        ColorTags(format).apply(to: self)
    }

    /// Has an encoder put its parameter sets in the container's header, and not in the stream.
    func useGlobalHeader() {
        handle.pointee.flags |= AV_CODEC_FLAG_GLOBAL_HEADER
    }

    /// Whether the codec has an option of its own by this name.
    func hasOption(_ key: String) -> Bool {
        av_opt_find(handle, key, nil, 0, AV_OPT_SEARCH_CHILDREN) != nil
    }

    func set(_ key: String, to value: String) throws {
        guard hasOption(key) else {
            throw HalationError(.invalidSettings, "\(name) has no option \(key.quoted)")
        }
        try attempt(.invalidSettings, "set \(name)'s \(key) to \(value.quoted)") {
            av_opt_set(handle, key, value, AV_OPT_SEARCH_CHILDREN)
        }
    }

    /// Starts the codec, once it has been set up. A failure has the given code.
    func open(orFailWith code: HalationError.Code) throws {
        try attempt(code, "start \(name)") { avcodec_open2(handle, nil, nil) }
    }

    /// Encodes a frame that is already in the encoder's format, and that starts at `tick`.
    func encode(_ frame: Frame, at tick: Int) throws -> [Packet] {
        let picture = try CodecFrame(sharing: frame)
        ColorTags(frame.format).apply(to: picture)
        picture.handle.pointee.pts = Int64(tick)
        return try encode(picture)
    }

    /// Gives an encoder a frame, or nil after the last, and returns the packets that it finished.
    func encode(_ frame: CodecFrame?) throws -> [Packet] {
        try attempt(.encoderFailed, "encode with \(name)") {
            avcodec_send_frame(handle, frame?.handle)
        }
        var packets: [Packet] = []
        while true {
            let packet = try Packet()
            let (status, complaint) = LibavLog.listen {
                avcodec_receive_packet(handle, packet.handle)
            }
            if status == HALATION_AGAIN || status == HALATION_END { return packets }
            try status.check(.encoderFailed, "encode with \(name)", detail: complaint)
            packet.handle.pointee.time_base = handle.pointee.time_base
            packets.append(packet)
        }
    }
}

extension AVCodecID {
    var name: String { String(cString: avcodec_get_name(self)) }
}

extension [UInt8] {
    /// A copy for libav to own, with the room after it that its readers need. Nil if it is empty.
    func paddedCopy() throws -> UnsafeMutablePointer<UInt8>? {
        guard !isEmpty else { return nil }
        return try allocated(av_mallocz(count + Int(AV_INPUT_BUFFER_PADDING_SIZE)))
            .initializeMemory(as: UInt8.self, from: self, count: count)
    }
}

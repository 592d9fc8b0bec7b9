import CHalationLibav
import HalationCore

/// Turns one stream's packets into frames. It goes on past damage, and keeps count of it.
///
/// With a device, its frames stay on that device, and any trouble is a `HardwareFault`.
final class Decoder {
    /// What packets are coded in. A stream may change that on the way.
    private struct Setup: Equatable {
        let codec: AVCodecID
        let header: [UInt8]
    }

    private let stream: MediaStream
    private let threads: Int
    private let device: (any VideoDevice)?
    private let weaver: FieldWeaver?
    private var codec: Codec
    private let original: Setup
    private var setup: Setup
    /// The first packet with another setup, which waits for the frames before it.
    private var waiting: Packet?
    /// How many packets have failed to decode.
    private(set) var failureCount = 0

    private var isOnDevice: Bool { device != nil }

    /// Whether each of its frames is made of two packets, with a field each.
    var weavesFields: Bool { weaver?.order != nil }

    init(
        _ stream: MediaStream, threads: Int, device: (any VideoDevice)? = nil,
        skipsLoopFilter: Bool = false
    ) throws {
        (self.stream, self.threads, self.device) = (stream, threads, device)
        original = Setup(codec: stream.parameters.codec_id, header: stream.parameters.header)
        setup = original
        codec = try Self.open(setup, for: stream, threads: threads, device: device)
        if skipsLoopFilter { codec.handle.pointee.skip_loop_filter = AVDISCARD_ALL }
        weaver = try FieldWeaver(stream)
    }

    private static func open(
        _ setup: Setup, for stream: MediaStream, threads: Int, device: (any VideoDevice)?
    ) throws -> Codec {
        // Only libavcodec's own decoders, which bear their codec's name, drive hardware.
        let kind =
            device != nil
            ? avcodec_find_decoder_by_name(avcodec_get_name(setup.codec))
            : kind(setup.codec, for: stream)
        let codec = try Codec(kind, decoding: stream)
        codec.handle.pointee.codec_id = setup.codec
        try codec.setHeader(setup.header)
        codec.handle.pointee.thread_count = Int32(threads)
        // Otherwise it leaves in columns that the stream crops at the left, to keep rows aligned.
        codec.handle.pointee.flags |= AV_CODEC_FLAG_UNALIGNED
        // Decoders count the padding of their rows against this.
        codec.handle.pointee.max_pixels = Int64(Limits.picturePixels + 64 * Limits.pictureSide)
        // H.264 need not say how far it reorders, and libav would lose frames in finding out. In
        // AVI a frame has the time of the packet that brings it out, so there it must not wait.
        if setup.codec == AV_CODEC_ID_H264, stream.owner.container != "avi" {
            codec.handle.pointee.strict_std_compliance = FF_COMPLIANCE_STRICT
        }
        if let device {
            codec.handle.pointee.hw_device_ctx = try device.context.newReference()
            device.prepare(codec)
            codec.handle.pointee.thread_count = 1
        }
        try codec.open(orFailWith: .unsupportedMedia)
        return codec
    }

    private static func kind(_ id: AVCodecID, for stream: MediaStream) -> UnsafePointer<AVCodec>? {
        // libav's own decoders drop WebM's alpha without a word.
        let withAlpha =
            id == AV_CODEC_ID_VP9 ? "libvpx-vp9" : id == AV_CODEC_ID_VP8 ? "libvpx" : nil
        if let withAlpha, stream.tag("alpha_mode") == "1",
            let kind = avcodec_find_decoder_by_name(withAlpha)
        {
            return kind
        }
        return avcodec_find_decoder(id)
    }

    /// Whether the packets that follow are decoded only if other frames depend on them.
    var skipsUnreferenced: Bool {
        get { codec.handle.pointee.skip_frame == AVDISCARD_NONREF }
        set { codec.handle.pointee.skip_frame = newValue ? AVDISCARD_NONREF : AVDISCARD_DEFAULT }
    }

    /// The next frame, or nil once `nextPacket` has run out and all its frames have been given.
    func frame(nextPacket: () throws -> Packet?) throws -> CodecFrame? {
        while let picture = try picture(nextPacket: nextPacket) {
            guard let weaver else { return picture }
            if let frame = try weaver.frame(from: picture) { return frame }
        }
        return nil
    }

    private func picture(nextPacket: () throws -> Packet?) throws -> CodecFrame? {
        let frame = try CodecFrame()
        while true {
            var status = avcodec_receive_frame(codec.handle, frame.handle)
            if status >= 0 { return try checked(frame) }
            if status == HALATION_AGAIN {
                var packet = try waiting.take() ?? nextPacket()
                // An empty packet would say that the stream has ended.
                if packet?.handle.pointee.size == 0 { continue }
                if let next = packet, next.isKey, setup(of: next) != setup {
                    (waiting, packet) = (next, nil)
                }
                if let packet { weaver?.note(packet) }
                status = withExtendedLifetime(packet) {
                    avcodec_send_packet(codec.handle, packet?.handle)
                }
            }
            if status == HALATION_END {
                guard let waiting else { return nil }
                setup = setup(of: waiting)
                codec = try Self.open(setup, for: stream, threads: threads, device: device)
                continue
            }
            // libavcodec's own AV1 decoder has no software to turn to.
            if status == -ENOSYS, isOnDevice { throw HardwareFault.refused }
            if status < 0, isOnDevice { throw HardwareFault.failed(status.statusText) }
            if status == -ENOMEM { try status.check(.outOfMemory, "decode it") }
            if status < 0 { failureCount += 1 }
        }
    }

    private func setup(of packet: Packet) -> Setup {
        let header = packet.header ?? (packet.codec == original.codec ? original.header : [])
        return Setup(codec: packet.codec, header: header)
    }

    /// libavcodec turns to software without a word where a device refuses a stream. Cropping at
    /// the top or left and deinterlacing are done only to frames that software has decoded.
    private func checked(_ frame: CodecFrame) throws -> CodecFrame {
        guard isOnDevice else { return frame }
        let isCropped = frame.handle.pointee.crop_left > 0 || frame.handle.pointee.crop_top > 0
        guard !isCropped, !frame.isInterlaced, !weavesFields else { throw HardwareFault.unsuited }
        guard frame.pixels.isOnDevice else { throw HardwareFault.refused }
        guard !frame.isDamaged else { throw HardwareFault.failed("a frame is damaged") }
        return frame
    }

    /// When a frame from this decoder shows, by the container's clock.
    func time(of frame: CodecFrame) -> Time? {
        Time(ticks: frame.handle.pointee.best_effort_timestamp, of: stream.timeBase)
    }

    /// Forgets what it has seen, as it must after a seek.
    func reset() {
        avcodec_flush_buffers(codec.handle)
        weaver?.reset()
        waiting = nil
    }
}

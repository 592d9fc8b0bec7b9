import CHalationLibav
import HalationCore

/// Turns one stream's packets into frames. It goes on past damage, and keeps count of it.
///
/// With a device, its frames stay on that device, and any trouble is a `HardwareFault`.
final class Decoder {
    private let codec: Codec
    private let timeBase: AVRational
    private let isOnDevice: Bool
    /// How many packets have failed to decode.
    private(set) var failureCount = 0

    init(_ stream: MediaStream, threads: Int, device: VAAPIDevice? = nil) throws {
        isOnDevice = device != nil
        // Only libavcodec's own decoders, which bear their codec's name, drive hardware.
        let kind =
            isOnDevice ? avcodec_find_decoder_by_name(stream.codecName) : Self.kind(for: stream)
        codec = try Codec(kind, decoding: stream)
        timeBase = stream.timeBase
        codec.handle.pointee.thread_count = Int32(threads)
        // Otherwise it leaves in columns that the stream crops at the left, to keep rows aligned.
        codec.handle.pointee.flags |= AV_CODEC_FLAG_UNALIGNED
        // Decoders count the padding of their rows against this.
        codec.handle.pointee.max_pixels = Int64(Limits.picturePixels + 64 * Limits.pictureSide)
        if let device {
            codec.handle.pointee.hw_device_ctx = try device.context.newReference()
            // The pool of surfaces may be fixed, and a reader holds this many frames.
            codec.handle.pointee.extra_hw_frames = 4
            codec.handle.pointee.thread_count = 1
        }
        try codec.open(orFailWith: .unsupportedMedia)
    }

    private static func kind(for stream: MediaStream) -> UnsafePointer<AVCodec>? {
        let id = stream.parameters.codec_id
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
        let frame = try CodecFrame()
        while true {
            var status = avcodec_receive_frame(codec.handle, frame.handle)
            if status >= 0 { return try checked(frame) }
            if status == HALATION_AGAIN {
                let packet = try nextPacket()
                // An empty packet would say that the stream has ended.
                if packet?.handle.pointee.size == 0 { continue }
                status = withExtendedLifetime(packet) {
                    avcodec_send_packet(codec.handle, packet?.handle)
                }
            }
            if status == HALATION_END { return nil }
            if status < 0, isOnDevice { throw HardwareFault.failed(status.statusText) }
            if status == -ENOMEM { try status.check(.outOfMemory, "decode it") }
            if status < 0 { failureCount += 1 }
        }
    }

    /// libavcodec turns to software without a word where a device refuses a stream. Cropping at
    /// the top or left and deinterlacing are done only to frames that software has decoded.
    private func checked(_ frame: CodecFrame) throws -> CodecFrame {
        guard isOnDevice else { return frame }
        let isCropped = frame.handle.pointee.crop_left > 0 || frame.handle.pointee.crop_top > 0
        guard frame.pixels.isOnDevice, !isCropped, !frame.isInterlaced else {
            throw HardwareFault.refused
        }
        guard !frame.isDamaged else { throw HardwareFault.failed("a frame is damaged") }
        return frame
    }

    /// When a frame from this decoder shows, by the container's clock.
    func time(of frame: CodecFrame) -> Time? {
        Time(ticks: frame.handle.pointee.best_effort_timestamp, of: timeBase)
    }

    /// Forgets what it has seen, as it must after a seek.
    func reset() {
        avcodec_flush_buffers(codec.handle)
    }
}

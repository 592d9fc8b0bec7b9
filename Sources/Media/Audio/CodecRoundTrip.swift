import CHalationLibav
import HalationCore

/// Encodes sound and decodes it again, to hear what a lossy codec makes of it.
package final class CodecRoundTrip {
    private let encoder: AudioEncoder
    private let decoder: Codec
    private let layout: ChannelLayout
    private var resampler: Resampler?

    /// Nil for a codec that loses nothing.
    package init?(_ target: AudioTarget) throws {
        guard target.codec.isLossy else { return nil }
        layout = target.layout
        encoder = try AudioEncoder(target, container: .mp4)
        let made = encoder.codec.handle.pointee
        decoder = try Codec(allocated(avcodec_find_decoder(made.codec_id)))
        decoder.takeSound(in: AV_SAMPLE_FMT_FLTP, layout: layout)
        try decoder.setHeader(encoder.codec.header)
        try decoder.open(orFailWith: .encoderFailed)
    }

    /// Takes more samples, or nil after the last, and returns those that have come through.
    package func pass(_ samples: Samples?) throws -> Samples {
        var result = Samples(channels: layout.count)
        for packet in try samples.map(encoder.encode) ?? encoder.finish() {
            try avcodec_send_packet(decoder.handle, packet.handle)
                .check(.encoderFailed, "decode \(encoder.codec.name)'s sound")
            let frame = try CodecFrame()
            while avcodec_receive_frame(decoder.handle, frame.handle) >= 0 {
                let known = try resampler ?? Resampler(for: frame, at: 0, in: layout)
                resampler = known
                result += try known.convert(frame)
            }
        }
        return result
    }
}

import CHalationLibav
import HalationCore

/// Encodes sound and decodes it again, to hear what a lossy codec makes of it.
package final class CodecTrial {
    private let encoder: AudioEncoder
    private let decoder: Codec
    private var resampler: Resampler?

    /// Nil for a codec that loses nothing.
    package init?(_ codec: AudioCodec) throws {
        guard codec == .aac || codec == .opus else { return nil }
        encoder = try AudioEncoder(codec, container: .mp4)
        let made = encoder.codec.handle.pointee
        decoder = try Codec(allocated(avcodec_find_decoder(made.codec_id)))
        decoder.takeSound(in: AV_SAMPLE_FMT_FLTP)
        try decoder.setHeader(encoder.codec.header)
        try decoder.open(orFailWith: .encoderFailed)
    }

    /// Takes more samples, or nil after the last, and returns those that have come through.
    package func pass(_ samples: [Sound.Sample]?) throws -> [Sound.Sample] {
        var result: [Sound.Sample] = []
        for packet in try samples.map(encoder.encode) ?? encoder.finish() {
            try avcodec_send_packet(decoder.handle, packet.handle)
                .check(.encoderFailed, "decode \(encoder.codec.name)'s sound")
            let frame = try CodecFrame()
            while avcodec_receive_frame(decoder.handle, frame.handle) >= 0 {
                resampler = try resampler ?? Resampler(for: frame, at: 0)
                result += try resampler?.convert(frame) ?? []
            }
        }
        return result
    }
}

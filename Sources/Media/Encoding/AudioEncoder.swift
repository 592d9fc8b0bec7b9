import CHalationLibav
import HalationCore

/// Compresses the mix into packets. One thread has it at a time, which makes it `Sendable`.
package final class AudioEncoder: @unchecked Sendable {
    let codec: Codec
    private var converter: OpaquePointer?
    private var pending: Samples
    private var sampleCount = 0

    package init(_ target: AudioTarget, container: Container) throws {
        let formats: [AudioCodec: AVSampleFormat] = [
            .aac: AV_SAMPLE_FMT_FLTP, .opus: AV_SAMPLE_FMT_FLT, .pcm24: AV_SAMPLE_FMT_S32,
        ]
        pending = Samples(channels: target.layout.count)
        codec = try Codec(encoder: target.codec.encoder)
        converter = try allocated(swr_alloc())
        codec.takeSound(in: formats[target.codec] ?? AV_SAMPLE_FMT_S16, layout: target.layout)
        codec.handle.pointee.bit_rate = Int64(target.bitrate)
        if container.hasGlobalHeader { codec.useGlobalHeader() }
        // At the usual bit rate the fast search sounds as good as the default one, at a third of
        // the cost.
        if target.codec == .aac, target.bitrate >= 64_000 * target.layout.count {
            try codec.set("aac_coder", to: "fast")
        }
        try codec.open(orFailWith: .encoderUnavailable)
    }

    deinit {
        swr_free(&converter)
    }

    /// Takes more of the mix, and returns any packets that are finished.
    package func encode(_ samples: Samples) throws -> [Packet] {
        let length =
            codec.handle.pointee.frame_size > 0 ? Int(codec.handle.pointee.frame_size) : 1_024
        pending += samples
        let starts = Array(stride(from: 0, through: pending.count - length, by: length))
        defer { pending = pending[starts.count * length..<pending.count] }
        return try starts.flatMap { try codec.encode(frame(of: pending[$0..<$0 + length])) }
    }

    /// The packets that the encoder still holds.
    package func finish() throws -> [Packet] {
        try (pending.isEmpty ? [] : codec.encode(frame(of: pending))) + codec.encode(nil)
    }

    private func frame(of samples: Samples) throws -> CodecFrame {
        let packed = try CodecFrame(samples)
        let frame = try CodecFrame(
            soundIn: codec.handle.pointee.sample_fmt, channels: samples.channels, start: sampleCount
        )
        sampleCount += samples.count
        try swr_convert_frame(converter, frame.handle, packed.handle).check(
            .encoderFailed, "convert the sound")
        return frame
    }
}

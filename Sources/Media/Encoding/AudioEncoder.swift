import CHalationLibav
import HalationCore

/// Compresses the mix into packets. One thread has it at a time, which makes it `Sendable`.
package final class AudioEncoder: @unchecked Sendable {
    let codec: Codec
    private var pending: [Sound.Sample] = []
    private var sampleCount = 0

    package init(_ choice: AudioCodec, container: Container) throws {
        codec = try Codec(encoder: choice.encoder)
        codec.takeSound(
            in: choice == .aac
                ? AV_SAMPLE_FMT_FLTP : choice == .opus ? AV_SAMPLE_FMT_FLT : AV_SAMPLE_FMT_S16)
        codec.handle.pointee.bit_rate = Int64(choice.bitrate)
        if container.hasGlobalHeader { codec.useGlobalHeader() }
        // At this bit rate the fast search sounds as good as the default one, at a third of the
        // cost.
        if choice == .aac { try codec.set("aac_coder", to: "fast") }
        try codec.open(orFailWith: .encoderUnavailable)
    }

    /// Takes more of the mix, and returns any packets that are finished.
    package func encode(_ samples: [Sound.Sample]) throws -> [Packet] {
        let length =
            codec.handle.pointee.frame_size > 0 ? Int(codec.handle.pointee.frame_size) : 1_024
        pending += samples
        var rest = pending[...]
        var packets: [Packet] = []
        while rest.count >= length {
            packets += try codec.encode(frame(of: rest.prefix(length)))
            rest = rest.dropFirst(length)
        }
        pending = Array(rest)
        return packets
    }

    /// The packets that the encoder still holds.
    package func finish() throws -> [Packet] {
        try (pending.isEmpty ? [] : codec.encode(frame(of: pending[...]))) + codec.encode(nil)
    }

    private func frame(of samples: ArraySlice<Sound.Sample>) throws -> CodecFrame {
        let (format, start) = (codec.handle.pointee.sample_fmt, sampleCount)
        sampleCount += samples.count
        // A damaged source can decode to values that are no numbers, which encoders refuse.
        let sound = samples.map {
            $0.replacing(with: 0, where: $0 .!= $0).clamped(lowerBound: -.one, upperBound: .one)
        }
        switch format {
        case AV_SAMPLE_FMT_FLTP:
            // A key path into a vector is followed anew for each sample, which doubles the time.
            let sides = [sound.map { $0.x }, sound.map { $0.y }]
            return try CodecFrame(sound: sides, as: format, start: start)
        case AV_SAMPLE_FMT_FLT:
            return try CodecFrame(sound: [sound], as: format, start: start)
        default:
            let whole = sound.map {
                SIMD2<Int16>(clamping: SIMD2<Int32>($0 * 32_768, rounding: .toNearestOrEven))
            }
            return try CodecFrame(sound: [whole], as: format, start: start)
        }
    }
}

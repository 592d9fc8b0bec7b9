import CHalationLibav
import HalationCore

/// Compresses the mix into packets. One thread has it at a time, which makes it `Sendable`.
package final class AudioEncoder: @unchecked Sendable {
    let codec: Codec
    private var pending: [Sound.Sample] = []
    private var sampleCount = 0

    package init(_ choice: AudioCodec, container: Container) throws {
        guard let kind = avcodec_find_encoder_by_name(choice.encoder) else {
            throw HalationError(
                .encoderUnavailable,
                "this build of libavcodec lacks \(choice.encoder), which \(choice) needs")
        }
        codec = try Codec(kind)
        let context = codec.handle
        context.pointee.sample_rate = Int32(Sound.rate)
        context.pointee.time_base = AVRational(num: 1, den: Int32(Sound.rate))
        context.pointee.sample_fmt =
            choice == .aac
            ? AV_SAMPLE_FMT_FLTP : choice == .opus ? AV_SAMPLE_FMT_FLT : AV_SAMPLE_FMT_S16
        context.pointee.bit_rate = Int64(choice.bitrate)
        av_channel_layout_default(&context.pointee.ch_layout, 2)
        if container.hasGlobalHeader { context.pointee.flags |= AV_CODEC_FLAG_GLOBAL_HEADER }
        // At this bit rate the fast search sounds as good as the default one, at a third of the cost.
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
        let frame = try CodecFrame()
        let format = codec.handle.pointee.sample_fmt
        frame.handle.pointee.format = format.rawValue
        frame.handle.pointee.nb_samples = Int32(samples.count)
        frame.handle.pointee.sample_rate = Int32(Sound.rate)
        frame.handle.pointee.pts = Int64(sampleCount)
        av_channel_layout_default(&frame.handle.pointee.ch_layout, 2)
        try av_frame_get_buffer(frame.handle, 0).check(.outOfMemory, "make a frame")
        sampleCount += samples.count

        func fill<Value>(_ plane: Int, with values: [Value]) throws {
            let target = UnsafeMutableRawPointer(
                try allocated(frame.handle.pointee.extended_data[plane]))
            values.withUnsafeBytes(
                UnsafeMutableRawBufferPointer(
                    start: target, count: values.count * MemoryLayout<Value>.stride
                ).copyMemory)
        }
        // A damaged source can decode to values that are no numbers, which encoders refuse.
        let sound = samples.map {
            $0.replacing(with: 0, where: $0 .!= $0).clamped(lowerBound: -.one, upperBound: .one)
        }
        switch format {
        case AV_SAMPLE_FMT_FLTP:
            // A key path into a vector is followed anew for each sample, which doubles the time.
            try fill(0, with: sound.map { $0.x })
            try fill(1, with: sound.map { $0.y })
        case AV_SAMPLE_FMT_FLT:
            try fill(0, with: sound)
        default:
            try fill(
                0,
                with: sound.map {
                    SIMD2<Int16>(clamping: SIMD2<Int32>($0 * 32_768, rounding: .toNearestOrEven))
                })
        }
        return frame
    }
}

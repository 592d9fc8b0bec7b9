import CHalationLibav
import HalationCore

/// Takes sound of one rate and layout to the mix's own.
final class Resampler {
    private var handle: OpaquePointer?
    private var layout = AVChannelLayout()
    private let format: Int32
    private let rate: Int32
    private let channels: Int
    /// How many samples that it has yet to give lie before its start.
    private var surplus = 0

    /// A resampler for frames like this one, of which the first starts at `start`. The first sample
    /// that it gives is the mix's nearest to that. `routing` picks its channels.
    init(
        for frame: CodecFrame, at start: Time, in target: ChannelLayout,
        routing: AudioInfo.Routing? = nil
    ) throws {
        channels = target.count
        format = frame.handle.pointee.format
        rate = frame.handle.pointee.sample_rate
        av_channel_layout_copy(&layout, &frame.handle.pointee.ch_layout)
        // libswresample takes only the layouts that it could fold down itself.
        var (source, result) = (AVChannelLayout(), AVChannelLayout())
        av_channel_layout_default(&source, layout.nb_channels)
        av_channel_layout_default(&result, Int32(channels))
        try swr_alloc_set_opts2(
            &handle, &result, AV_SAMPLE_FMT_FLT, Int32(Sound.rate), &source,
            AVSampleFormat(rawValue: format), rate, 0, nil
        ).check(.unsupportedMedia, "resample its sound")
        let count = layout.nb_channels
        let gains =
            routing?.gains(in: target, count: Int(count)) ?? target.gains(of: layout.speakers)
        if gains != target.gains(of: target.speakers), count <= 64 {
            swr_set_matrix(
                handle, (0..<channels).flatMap { row in gains.map { Double($0[row]) } }, count)
        }
        try swr_init(handle).check(.unsupportedMedia, "resample its \(count) channels")
        try align(to: start)
    }

    /// Starts with silence from a moment at which both rates have a sample. So the result lies on
    /// the same points of the wave wherever reading began.
    private func align(to start: Time) throws {
        let ratio = Rational(Sound.rate, Int(rate))
        guard ratio != 1 else { return }
        let first = (start * Rational(Int(rate))).rounded
        // One sample more, since `first` may have been rounded up past the start.
        let periods = Rational(first - 1, ratio.denominator).roundedDown
        try swr_inject_silence(handle, Int32(first - periods * ratio.denominator))
            .check(.unsupportedMedia, "resample its sound")
        surplus = Sound.index(at: start) - periods * ratio.numerator
    }

    deinit {
        swr_free(&handle)
        av_channel_layout_uninit(&layout)
    }

    func accepts(_ frame: CodecFrame) -> Bool {
        frame.handle.pointee.format == format && frame.handle.pointee.sample_rate == rate
            && av_channel_layout_compare(&layout, &frame.handle.pointee.ch_layout) == 0
    }

    /// The samples that a frame completes, or with nil the last ones that the filter still holds.
    func convert(_ frame: CodecFrame?) throws -> Samples {
        let samples = try Samples(resampling: frame, with: handle, channels: channels)
        defer { surplus = max(surplus - samples.count, 0) }
        return samples[min(surplus, samples.count)..<samples.count]
    }
}

extension Samples {
    /// What one of libswresample's contexts makes of a frame, in packed floats.
    init(resampling frame: CodecFrame?, with context: OpaquePointer?, channels: Int) throws {
        let room = max(swr_get_out_samples(context, frame?.handle.pointee.nb_samples ?? 0) + 64, 0)
        let values = try [Float](unsafeUninitializedCapacity: Int(room) * channels) {
            values, count in
            let status = halation_resample(context, frame?.handle, values.baseAddress, room)
            count = channels * Int(try status.check(.unsupportedMedia, "resample its sound"))
        }
        self.init(values: values, channels: channels)
    }
}

extension AudioInfo.Routing {
    /// For each of its track's channels, the gain in each of a layout's.
    fileprivate func gains(in layout: ChannelLayout, count: Int) -> [[Float]] {
        let picked = zip(channels, layout.gains(of: speakers))
        return (0..<count).map { channel in
            picked.filter { $0.0 == channel }.reduce(Array(repeating: 0, count: layout.count)) {
                zip($0, $1.1).map(+)
            }
        }
    }
}

import CHalationLibav
import HalationCore

/// Takes sound of one rate and layout to the mix's own.
final class Resampler {
    private var handle: OpaquePointer?
    private var layout = AVChannelLayout()
    private let format: Int32
    private let rate: Int32
    /// How many samples that it has yet to give lie before its start.
    private var surplus = 0

    /// A resampler for frames like this one, of which the first starts at `start`. The first sample
    /// that it gives is the mix's nearest to that. `gains` places a mono track.
    init(for frame: CodecFrame, at start: Time, gains: Sound.Sample? = nil) throws {
        format = frame.handle.pointee.format
        rate = frame.handle.pointee.sample_rate
        av_channel_layout_copy(&layout, &frame.handle.pointee.ch_layout)
        var (source, stereo) = (AVChannelLayout(), AVChannelLayout())
        av_channel_layout_default(&stereo, 2)
        let channels = Int(layout.nb_channels)
        // libswresample takes only the layouts that it could fold down itself.
        av_channel_layout_default(&source, layout.nb_channels)
        try swr_alloc_set_opts2(
            &handle, &stereo, AV_SAMPLE_FMT_FLT, Int32(Sound.rate), &source,
            AVSampleFormat(rawValue: format),
            rate, 0, nil
        ).check(.unsupportedMedia, "resample its sound")
        let sides =
            gains.flatMap { channels == 1 ? [$0] : nil } ?? FoldDown.gains(of: layout.channels)
        if sides != [[1, 0], [0, 1]], channels <= 64 {
            swr_set_matrix(
                handle, sides.map { Double($0.x) } + sides.map { Double($0.y) }, Int32(channels))
        }
        try swr_init(handle).check(.unsupportedMedia, "resample its \(channels) channels")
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
    func convert(_ frame: CodecFrame?) throws -> [Sound.Sample] {
        let room = swr_get_out_samples(handle, frame?.handle.pointee.nb_samples ?? 0) + 64
        let samples = try [Sound.Sample](unsafeUninitializedCapacity: Int(max(room, 0))) {
            samples, count in
            let status = halation_resample(handle, frame?.handle, samples.baseAddress, room)
            count = Int(try status.check(.unsupportedMedia, "resample its sound"))
        }
        defer { surplus = max(surplus - samples.count, 0) }
        return surplus > 0 ? Array(samples.dropFirst(surplus)) : samples
    }
}

import CHalationLibav
import HalationCore

/// Takes sound of one rate and layout to the mix's own.
final class Resampler {
    private var handle: OpaquePointer?
    private var layout = AVChannelLayout()
    private let format: Int32
    private let rate: Int32

    /// A resampler for frames like this one.
    init(for frame: CodecFrame) throws {
        format = frame.handle.pointee.format
        rate = frame.handle.pointee.sample_rate
        av_channel_layout_copy(&layout, &frame.handle.pointee.ch_layout)
        var (source, stereo) = (layout, AVChannelLayout())
        av_channel_layout_default(&stereo, 2)
        let channels = Int(layout.nb_channels)
        if source.order != AV_CHANNEL_ORDER_NATIVE {
            av_channel_layout_default(&source, layout.nb_channels)
        }
        // With float output, libswresample folds surround down by ITU-R BS.775, and does not scale it.
        try swr_alloc_set_opts2(
            &handle, &stereo, AV_SAMPLE_FMT_FLT, Int32(Sound.rate), &source,
            AVSampleFormat(rawValue: format),
            rate, 0, nil
        ).check(.unsupportedMedia, "resample its sound")
        if channels == 1 || channels > 8 {
            // Mono plays at its own level on both sides. Of a multitrack recording, the first pair plays.
            var matrix = [Double](repeating: 0, count: 2 * channels)
            (matrix[0], matrix[channels + min(channels - 1, 1)]) = (1, 1)
            swr_set_matrix(handle, matrix, Int32(channels))
        }
        try swr_init(handle).check(.unsupportedMedia, "resample its \(channels) channels")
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
        return try Array(unsafeUninitializedCapacity: Int(max(room, 0))) { samples, count in
            let status = halation_resample(handle, frame?.handle, samples.baseAddress, room)
            count = Int(try status.check(.unsupportedMedia, "resample its sound"))
        }
    }
}

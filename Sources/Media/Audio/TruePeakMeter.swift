import CHalationLibav
import HalationCore

/// Finds the peaks of the wave between its samples, at four times their rate, as annex 2 of
/// ITU-R BS.1770 has it.
package final class TruePeakMeter {
    private var handle: OpaquePointer?
    /// What has been worked out of a cell that is not yet whole, left and right by turns.
    private var values: [Float] = []

    private static let factor = 4

    package init() throws {
        var stereo = AVChannelLayout()
        av_channel_layout_default(&stereo, 2)
        let rate = Int32(Sound.rate)
        try withUnsafeMutablePointer(to: &stereo) { layout in
            swr_alloc_set_opts2(
                &handle, layout, AV_SAMPLE_FMT_FLT, rate * Int32(Self.factor), layout,
                AV_SAMPLE_FMT_FLT, rate, 0, nil)
        }.check(.outOfMemory, "measure its peaks")
        try swr_init(handle).check(.outOfMemory, "measure its peaks")
    }

    deinit {
        swr_free(&handle)
    }

    /// Takes more samples, and returns the peak of each cell of `length` samples that they
    /// complete. Its filter looks a third of a millisecond ahead.
    package func peaks(adding samples: [Sound.Sample], inCellsOf length: Int) throws -> [Float] {
        let frame = try CodecFrame(sound: [samples], as: AV_SAMPLE_FMT_FLT, start: 0)
        let room = swr_get_out_samples(handle, Int32(samples.count))
        values += try [Float](unsafeUninitializedCapacity: 2 * Int(room)) { values, count in
            let status = halation_resample(handle, frame.handle, values.baseAddress, room)
            count = 2 * Int(try status.check(.unsupportedMedia, "measure its peaks"))
        }
        let step = 2 * Self.factor * length
        let peaks = stride(from: 0, through: values.count - step, by: step).map { start in
            values[start...].withUnsafeBufferPointer { halation_peak($0.baseAddress, step) }
        }
        values.removeFirst(peaks.count * step)
        return peaks
    }
}

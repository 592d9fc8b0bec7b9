import CHalationLibav
import HalationCore

/// Finds the peaks of the wave between its samples, at four times their rate, as annex 2 of
/// ITU-R BS.1770 has it.
package final class TruePeakMeter {
    private var handle: OpaquePointer?
    /// What has been worked out of a cell that is not yet whole.
    private var wave: Samples

    private static let factor = 4

    package init(channels: Int) throws {
        wave = Samples(channels: channels)
        var layout = AVChannelLayout()
        av_channel_layout_default(&layout, Int32(channels))
        let rate = Int32(Sound.rate)
        try withUnsafeMutablePointer(to: &layout) { layout in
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
    package func peaks(adding samples: Samples, inCellsOf length: Int) throws -> [Float] {
        guard !samples.isEmpty else { return [] }
        wave += try Samples(resampling: CodecFrame(samples), with: handle, channels: wave.channels)
        let peaks = wave.peaks(inCellsOf: length * Self.factor)
        wave = wave[peaks.count * length * Self.factor..<wave.count]
        return peaks
    }

    /// Takes more samples, or nil after the last, and returns their peak.
    package func peak(adding samples: Samples?) throws -> Float {
        let samples = samples ?? Samples(silence: 256, channels: wave.channels)
        return try peaks(adding: samples, inCellsOf: 128).max() ?? 0
    }
}

extension Samples {
    /// The largest magnitude in each whole cell of `length` samples. It is not finite if a value
    /// is not.
    package func peaks(inCellsOf length: Int) -> [Float] {
        stride(from: 0, through: count - length, by: length).map { start in
            values[places(of: start..<start + length)].withUnsafeBufferPointer {
                halation_peak($0.baseAddress, $0.count)
            }
        }
    }
}

import CHalationLibav
import HalationCore

/// Runs sound in the mix's form through some of libavfilter's filters.
final class SoundFilter {
    private let graph: FilterGraph
    private var sampleCount = 0

    init(_ filters: String) throws {
        LibavLog.install()
        graph = try FilterGraph(
            "\(filters),aformat=flt", for: Self.emptyFrame(), timeBase: Rational(1, Sound.rate))
    }

    /// Takes more samples, or nil after the last, and returns the frames that this completes.
    func filter(_ samples: [Sound.Sample]?) throws -> [CodecFrame] {
        guard let samples else { return try graph.filter(nil) }
        let frame = try Self.emptyFrame()
        frame.handle.pointee.nb_samples = Int32(samples.count)
        frame.handle.pointee.pts = Int64(sampleCount)
        try av_frame_get_buffer(frame.handle, 0).check(.outOfMemory, "make a frame")
        UnsafeMutableRawPointer(try allocated(frame.handle.pointee.data.0))
            .initializeMemory(as: Sound.Sample.self, from: samples, count: samples.count)
        sampleCount += samples.count
        return try graph.filter(frame)
    }

    /// The samples of a frame that `filter` returned.
    static func samples(of frame: CodecFrame) -> [Sound.Sample] {
        defer { withExtendedLifetime(frame) {} }
        let start = UnsafeRawPointer(frame.handle.pointee.data.0)
        return Array(
            UnsafeBufferPointer(
                start: start?.assumingMemoryBound(to: Sound.Sample.self),
                count: Int(frame.handle.pointee.nb_samples)))
    }

    private static func emptyFrame() throws -> CodecFrame {
        let frame = try CodecFrame()
        frame.handle.pointee.format = AV_SAMPLE_FMT_FLT.rawValue
        frame.handle.pointee.sample_rate = Int32(Sound.rate)
        av_channel_layout_default(&frame.handle.pointee.ch_layout, 2)
        return frame
    }
}

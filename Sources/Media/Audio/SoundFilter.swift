import CHalationLibav
import HalationCore

/// Runs sound in the mix's form through some of libavfilter's filters.
final class SoundFilter {
    private let graph: FilterGraph
    private var sampleCount = 0

    init(_ filters: String) throws {
        let model = try CodecFrame(sound: [[Sound.Sample]](), as: AV_SAMPLE_FMT_FLT, start: 0)
        graph = try FilterGraph(
            "\(filters),aformat=flt", for: model, timeBase: Rational(1, Sound.rate))
    }

    /// Takes more samples, or nil after the last, and returns the frames that this completes.
    func filter(_ samples: [Sound.Sample]?) throws -> [CodecFrame] {
        guard let samples else { return try graph.filter(nil) }
        let frame = try CodecFrame(sound: [samples], as: AV_SAMPLE_FMT_FLT, start: sampleCount)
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
}

import CHalationLibav
import HalationCore

/// Runs sound in the mix's form through some of libavfilter's filters.
final class SoundFilter {
    private let graph: FilterGraph
    private let channels: Int
    private var sampleCount = 0

    init(_ filters: String, channels: Int) throws {
        self.channels = channels
        graph = try FilterGraph(
            "\(filters),aformat=flt", for: CodecFrame(Samples(channels: channels)),
            timeBase: Rational(1, Sound.rate))
    }

    /// Takes more samples, or nil after the last, and returns the frames that this completes.
    func frames(after samples: Samples?) throws -> [CodecFrame] {
        guard let samples else { return try graph.filter(nil) }
        defer { sampleCount += samples.count }
        return try graph.filter(CodecFrame(samples, start: sampleCount))
    }

    /// The same, as samples.
    func filter(_ samples: Samples?) throws -> Samples {
        var result = Samples(channels: channels)
        for frame in try frames(after: samples) {
            let start = UnsafeRawPointer(frame.handle.pointee.data.0)
            result.values += UnsafeBufferPointer(
                start: start?.assumingMemoryBound(to: Float.self),
                count: Int(frame.handle.pointee.nb_samples) * channels)
            withExtendedLifetime(frame) {}
        }
        return result
    }
}

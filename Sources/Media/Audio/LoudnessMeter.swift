import CHalationLibav
import HalationCore

/// Measures integrated loudness by EBU R 128, with libavfilter's `ebur128`. That keeps only a
/// histogram, so memory does not grow with the length.
package final class LoudnessMeter {
    private let filter: SoundFilter
    private var reading = gate

    /// The standard leaves out all that is quieter than this many LUFS.
    package static let gate = -70.0

    package init(channels: Int) throws {
        filter = try SoundFilter("ebur128=metadata=1", channels: channels)
    }

    package func add(_ samples: Samples) throws {
        note(try filter.frames(after: samples))
    }

    /// The loudness in LUFS of all that was added. Nil if that is silent, or shorter than the
    /// 0.4 s that the standard measures at a time.
    package func finish() throws -> Double? {
        note(try filter.frames(after: nil))
        return reading > Self.gate ? reading : nil
    }

    private func note(_ frames: [CodecFrame]) {
        for frame in frames {
            let text = String(tag: "lavfi.r128.I", in: frame.handle.pointee.metadata)
            reading = text.flatMap(Double.init) ?? reading
        }
    }
}

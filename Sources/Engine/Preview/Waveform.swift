import FoundationEssentials
import HalationCache

/// The peaks of a source's sound over time, for drawing.
public struct Waveform: Hashable, Sendable {
    /// The largest magnitude in either stereo channel in each stretch of time, from 0 to 1. A
    /// source with no sound has none.
    public let peaks: [Float]
    /// How many peaks there are for each second.
    public let peaksPerSecond = 50

    init(of url: URL, resources: EngineResources, group: ThreadGroup) throws {
        let info = try resources.probe(url)
        guard !info.audioTracks.isEmpty, let duration = info.duration else {
            peaks = []
            return
        }
        let length = Sound.rate / peaksPerSecond
        let bytes = try resources.store.bytes(for: Self.key(of: info)) {
            let reader = try AudioReader(
                url, info: info, tracks: info.defaultSound, layout: .stereo)
            let end = Sound.index(at: min(duration, Limits.duration))
            return try stride(from: 0, to: end, by: length).map { start in
                try group.checkCancellation()
                var samples = try reader.read(start..<start + length)
                samples.silenceNonNumbers()
                let peak = samples.peaks(inCellsOf: length)[0]
                // The root keeps quiet sound apart from silence in one byte.
                return UInt8((min(peak, 1).squareRoot() * 255).rounded())
            }
        }
        peaks = bytes.map { Float($0) * Float($0) / (255 * 255) }
    }

    static func key(of info: SourceInfo) -> FileStore.Key {
        info.cacheKey("waveforms")
    }
}

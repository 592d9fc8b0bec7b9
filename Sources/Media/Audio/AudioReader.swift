import CHalationLibav
import FoundationEssentials
import HalationCore

/// Gives one of a source's sound tracks in the mix's form, by sample from the source's time 0.
/// It follows the timestamps: a gap is silence, and so is all before the start and after the end.
package final class AudioReader {
    private let url: URL
    private let origin: Time
    private let decoder: Decoder
    private var stream: MediaStream
    private var resampler: Resampler?
    /// What has been decoded and not yet passed, in order.
    private var runs: [(start: Int, samples: [Sound.Sample])] = []
    /// Where the resampler's next sample goes, and when the next frame should start.
    private var position = 0
    private var expected: Time?
    /// The first sample that can be read without a seek.
    private var earliest = Int.min
    private var hasEnded = false
    private var damageTime: Time?

    /// Decoders and the resampler need this long after a seek to give the right samples.
    private static let preroll: Time = 0.25
    /// Timestamps that are out by less than this are rounded or careless, and mean no gap.
    private static let jitter: Time = 0.03

    package init(_ url: URL, info: SourceInfo, track: AudioInfo) throws {
        self.url = url
        origin = info.origin
        (stream, decoder) = try locating(file: url.displayPath) {
            let stream = try Demuxer(InputFile(url)).select(track.streamIndex)
            return (stream, try Decoder(stream, threads: 1))
        }
    }

    /// A warning about the first damage since this was last asked, if there was any.
    package func takeWarning() -> HalationError? {
        defer { damageTime = nil }
        return damageTime.map { .damage(to: "sound", at: $0, in: url) }
    }

    package func read(_ range: Range<Int>) throws -> [Sound.Sample] {
        try locating(file: url.displayPath) {
            if range.lowerBound < earliest
                || (range.lowerBound > position + 2 * Sound.rate && !hasEnded)
            {
                try seek(to: Rational(range.lowerBound, Sound.rate))
            }
            earliest = range.lowerBound
            repeat {
                runs.removeAll { $0.start + $0.samples.count <= range.lowerBound }
            } while try (expected == nil || position < range.upperBound) && decode()
            var result = [Sound.Sample](repeating: .zero, count: range.count)
            for (start, samples) in runs {
                let shared = range.clamped(to: start..<start + samples.count)
                guard !shared.isEmpty else { continue }
                result[shared.moved(by: -range.lowerBound)] = samples[shared.moved(by: -start)]
            }
            return result
        }
    }

    /// Decodes one more frame, if there is one.
    private func decode(notBefore time: Time? = nil) throws -> Bool {
        guard !hasEnded else { return false }
        let failures = decoder.failureCount
        let frame = try decoder.frame { try nextPacket(notBefore: time) }
        if decoder.failureCount > failures, frame != nil { damageTime = damageTime ?? expected }
        guard let frame, frame.handle.pointee.sample_rate > 0 else {
            try append(resampler?.convert(nil))
            hasEnded = true
            return false
        }
        let stated = decoder.time(of: frame).map { $0 - origin }
        var start = expected ?? stated ?? 0
        let jumps = stated.map { $0 > start + Self.jitter || $0 < start - Self.jitter } ?? false
        if jumps || resampler?.accepts(frame) != true {
            try append(resampler?.convert(nil))
            start = jumps ? stated ?? start : start
            resampler = try Resampler(for: frame)
            position = Sound.index(at: start.clamped(to: -1e9...1e9))
        }
        expected =
            start
            + Rational(Int(frame.handle.pointee.nb_samples), Int(frame.handle.pointee.sample_rate))
        try append(resampler?.convert(frame))
        return true
    }

    private func nextPacket(notBefore time: Time?) throws -> Packet? {
        while let packet = try stream.owner.read() {
            guard let time, let start = packet.time, let length = packet.duration,
                start + length < time
            else { return packet }
        }
        return nil
    }

    private func append(_ samples: [Sound.Sample]?) {
        guard let samples else { return }
        runs.append((position, samples))
        position += samples.count
    }

    private func seek(to time: Time) throws {
        var lead = Self.preroll
        while time - lead > 0, stream.owner.seek(to: time - lead + origin) {
            restart()
            if try decode(notBefore: time - Self.preroll + origin), let first = runs.first,
                first.start <= Sound.index(at: time - Self.preroll / 2)
            {
                return
            }
            lead = lead * 4
        }
        stream = try stream.reopened()
        restart()
    }

    private func restart() {
        decoder.reset()
        (runs, resampler, expected, hasEnded) = ([], nil, nil, false)
    }
}

extension Range<Int> {
    package func moved(by offset: Int) -> Range<Int> { lowerBound + offset..<upperBound + offset }
}

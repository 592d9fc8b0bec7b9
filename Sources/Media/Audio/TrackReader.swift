import CHalationLibav
import FoundationEssentials
import HalationCore

/// Gives one of a source's sound tracks in the mix's form, by sample from the source's time 0.
/// It follows the timestamps: a gap is silence, and so is all before the start and after the end.
final class TrackReader {
    private let url: URL
    private let origin: Time
    private let layout: ChannelLayout
    private let routing: AudioInfo.Routing?
    private var decoder: Decoder
    private var stream: MediaStream
    private var resampler: Resampler?
    /// What has been decoded and not yet passed, in order.
    private var runs: [(start: Int, samples: Samples)] = []
    /// Where the resampler's next sample goes, and when the next frame should start.
    private var position = 0
    private var expected: Time?
    /// The first sample that can be read without a seek.
    private var earliest = Int.min
    private var hasEnded = false
    private var damageTime: Time?
    /// Where the stream's first frame ends.
    private var firstFrameEnd: Time?
    /// Whether the last seek landed so early that packets were passed over.
    private var hasSkipped = false
    private var isStale = false

    /// Decoders and the resampler need this long after a seek to give the right samples.
    private static let preroll: Time = 0.25
    /// Timestamps that are out by less than this are rounded or careless, and mean no gap.
    private static let jitter: Time = 0.03

    init(_ url: URL, info: SourceInfo, track: AudioInfo, layout: ChannelLayout) throws {
        self.url = url
        (origin, self.layout, routing) = (info.origin, layout, track.routing)
        (stream, decoder) = try locating(file: url.displayPath) {
            let stream = try Demuxer(InputFile(url)).select(track.streamIndex)
            return (stream, try Decoder(stream, threads: 1))
        }
    }

    func takeWarning() -> HalationError? {
        defer { damageTime = nil }
        return damageTime.map { .damage(to: "sound", at: $0, in: url) }
    }

    func closeFile() {
        stream.owner.input.closeFile()
    }

    func forget() {
        isStale = true
    }

    func read(_ range: Range<Int>) throws -> Samples {
        try locating(file: url.displayPath) {
            if isStale || range.lowerBound < earliest
                || (range.lowerBound > position + 2 * Sound.rate && !hasEnded
                    && (stream.owner.canSeek || !stream.owner.isSpliced))
            {
                try seek(to: Rational(range.lowerBound, Sound.rate))
            }
            earliest = range.lowerBound
            repeat {
                runs.removeAll { $0.start + $0.samples.count <= range.lowerBound }
            } while try (expected == nil || position < range.upperBound) && decode()
            var result = Samples(silence: range.count, channels: layout.count)
            for (start, samples) in runs {
                result.replace(from: start - range.lowerBound, with: samples)
            }
            return result
        }
    }

    /// Decodes one more frame, if there is one.
    private func decode(notBefore time: Time? = nil) throws -> Bool {
        guard !hasEnded else { return false }
        let failures = decoder.failureCount
        let frame = try decoder.frame { try nextPacket(notBefore: time) }
        // A recording that was cut off loses its last packet, and no more.
        if decoder.failureCount > failures + (frame == nil ? 1 : 0) {
            damageTime = damageTime ?? expected
        }
        guard let frame, frame.handle.pointee.sample_rate > 0 else {
            try append(resampler?.convert(nil))
            hasEnded = true
            return false
        }
        let stated = decoder.time(of: frame).map { $0 - origin }
        let length = Rational(
            Int(frame.handle.pointee.nb_samples), Int(frame.handle.pointee.sample_rate))
        var start = expected ?? stated.map { unrounded($0, frameLength: length) } ?? 0
        // Where recordings are joined, even a slight overlap is real.
        let jitter = stream.owner.isSpliced ? 0.002 : Self.jitter
        let jumps = stated.map { $0 > start + jitter || $0 < start - jitter } ?? false
        if jumps || resampler?.accepts(frame) != true {
            try append(resampler?.convert(nil))
            start = (jumps ? stated ?? start : start).clamped(to: -1e9...1e9)
            resampler = try Resampler(for: frame, at: start, in: layout, routing: routing)
            position = Sound.index(at: start)
        }
        expected = start + length
        firstFrameEnd = firstFrameEnd ?? expected
        try append(resampler?.convert(frame))
        return true
    }

    /// Matroska and FLV round times to the millisecond. Most codecs have frames of one length, so a
    /// time that is a whole number of those from the first frame can be had back to the sample.
    private func unrounded(_ time: Time, frameLength: Time) -> Time {
        guard let firstFrameEnd, frameLength > 0, let tick = Rational(stream.timeBase),
            tick >= 0.001
        else { return time }
        let count = ((time - firstFrameEnd) / frameLength).rounded
        let exact = firstFrameEnd + Rational(count) * frameLength
        return (time - tick...time + tick).contains(exact) ? exact : time
    }

    private func nextPacket(notBefore time: Time?) throws -> Packet? {
        while let packet = try stream.owner.read() {
            guard let time, let start = packet.time, let length = packet.duration,
                start + length < time
            else { return packet }
            hasSkipped = true
        }
        return nil
    }

    private func append(_ samples: Samples?) {
        guard let samples else { return }
        runs.append((position, samples))
        position += samples.count
    }

    private func seek(to time: Time) throws {
        if firstFrameEnd == nil { _ = try decode() }
        if exchange(&isStale, with: false) { decoder = try Decoder(stream, threads: 1) }
        var lead = Self.preroll
        while time - lead > 0, stream.owner.seek(to: time - lead + origin) {
            restart()
            _ = try decode(notBefore: time - Self.preroll + origin)
            let latest = Sound.index(at: time - Self.preroll / 2)
            if hasSkipped || runs.first.map({ $0.start <= latest }) == true { return }
            lead = lead * 4
        }
        stream = try stream.reopened()
        restart()
        // Joined recordings that cannot seek are at least not decoded up to there.
        if stream.owner.isSpliced { _ = try decode(notBefore: time - Self.preroll + origin) }
    }

    private func restart() {
        decoder.reset()
        (runs, resampler, expected, hasEnded, hasSkipped) = ([], nil, nil, false, false)
    }
}

import CHalationLibav
import HalationCore

/// Finds a stream's rate and its end from its packets, without decoding them.
struct StreamTiming {
    private let stream: MediaStream
    private var times: [Time] = []
    private var packetCount = 0
    private var byteCount = 0

    init(_ stream: MediaStream) {
        self.stream = stream
    }

    /// The stream's next packet, whose time is noted.
    mutating func read() throws -> Packet? {
        guard let packet = try stream.owner.read() else { return nil }
        packetCount += 1
        byteCount += Int(packet.handle.pointee.size)
        if let time = packet.time { times.append(time) }
        return packet
    }

    /// The nominal frames a second: what the container states, if the first frames bear that out,
    /// and else their own pace. It is nil for an animation of one frame, which is a still.
    mutating func rate() throws -> Rational? {
        while packetCount < 2 || (packetCount < 120 && byteCount < 4 << 20), try read() != nil {}
        if packetCount == 1, ["gif", "apng"].contains(stream.owner.container) { return nil }
        var rates = [stream.handle.pointee.r_frame_rate, stream.handle.pointee.avg_frame_rate]
        if !stream.owner.hasTimestamps { rates.append(halation_coded_rate(stream.handle)) }
        let stated = rates.compactMap(Rational.init).filter { $0 < Limits.frameRate }
        // Some writers give every frame the same time.
        if packetCount > 1, measured == nil { stream.owner.hasTimestamps = false }
        guard stream.owner.hasTimestamps, let measured else {
            return (stream.owner.hasTimestamps ? stated.first : stated.last) ?? 30
        }
        return stated.first { abs($0.doubleValue / measured.doubleValue - 1) < 0.03 }
            ?? min(measured, Limits.frameRate)
    }

    /// Dropped frames only ever lengthen a step, so the pace is that of the shorter steps.
    private var measured: Rational? {
        let sorted = times.sorted()
        let steps = zip(sorted.dropFirst(), sorted).map(-).filter { $0 > 0 }.sorted()
        guard !steps.isEmpty else { return nil }
        let typical = steps[steps.count / 4]
        let alike = steps.filter { $0 > typical * 0.7 && $0 < typical * 1.4 }
        return Rational(alike.count) / alike.reduce(0, +)
    }

    /// Where the last frame ends, by the container's clock. `step` is a frame's nominal length.
    static func end(of stream: MediaStream, start: Time, step: Time) throws -> Time {
        let demuxer = stream.owner
        let stated = (stream.statedDuration ?? demuxer.statedDuration).map { start + $0 }
        // Frames are stored out of order, so the last to show may lie some way before the end.
        var lead: Time = stream.isIntraOnly && step > 0 ? step : 1
        while demuxer.hasTimestamps, let stated, stated - lead > start,
            demuxer.seek(to: stated - lead)
        {
            if let end = try scan(stream, start: start, step: step) {
                return trimmed(end, to: stated, in: stream, step: step)
            }
            lead = lead * 4
        }
        let end = try scan(stream.reopened(), start: start, step: step) ?? start
        return stated.map { trimmed(end, to: $0, in: stream, step: step) } ?? end
    }

    /// An edit list may end in the middle of a frame, and sound in the middle of its last packet.
    private static func trimmed(
        _ end: Time, to stated: Time, in stream: MediaStream, step: Time
    ) -> Time {
        stream.owner.container == "mov" && end - stated < max(step, 0.05) ? min(end, stated) : end
    }

    private static func scan(_ stream: MediaStream, start: Time, step: Time) throws -> Time? {
        let demuxer = stream.owner
        // AVI knows only when a frame is decoded, and it shows this much later.
        let delay = step * Rational(Int(stream.parameters.video_delay))
        var last: (start: Time, end: Time)?
        while let packet = try demuxer.read() {
            let isCounted = !demuxer.hasTimestamps && step > 0
            let stated =
                demuxer.container == "avi" ? packet.decodingTime.map { $0 + delay } : packet.time
            let time = (isCounted ? nil : stated) ?? last?.end ?? start
            guard !packet.isHidden, last.map({ time >= $0.start }) ?? true else { continue }
            // Some containers give every frame the length of one tick of their clock.
            let length = isCounted ? nil : packet.duration.flatMap { $0 > step / 4 ? $0 : nil }
            last = (time, time + (length ?? step))
        }
        return last?.end
    }
}

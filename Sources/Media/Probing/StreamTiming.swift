import CHalationLibav
import HalationCore

/// Finds a stream's frame rate and its end from its packets, without decoding them.
struct StreamTiming {
    private let stream: MediaStream
    /// The times of the packets that have been read, in ticks. A seek starts another run.
    private var runs: [[Int64]] = [[]]
    private var packetCount = 0
    private var byteCount = 0

    /// These time their frames by counting them, or have all their times in their index.
    private static let judgedUnread = ["avi", "dv", "mov", "mxf", "yuv4mpegpipe"]
    /// A file that is longer than one read is judged at this many more places.
    private static let sampleCount = 32

    init(_ stream: MediaStream) {
        self.stream = stream
    }

    /// The stream's next packet, whose time is noted.
    mutating func read() throws -> Packet? {
        guard let packet = try stream.owner.read() else { return nil }
        let (shown, decoded) = (packet.handle.pointee.pts, packet.handle.pointee.dts)
        packetCount += 1
        byteCount += Int(packet.handle.pointee.size)
        // A programme stream need not say when each frame shows.
        let time = shown == HALATION_NO_TIME || stream.owner.container == "mpeg" ? decoded : shown
        if time != HALATION_NO_TIME { runs[runs.count - 1].append(time) }
        return packet
    }

    /// Reads on, and returns whether there is more.
    private mutating func read(packets: Int, bytes: Int) throws -> Bool {
        let (lastPacket, lastByte) = (packetCount + packets, byteCount + bytes)
        while packetCount < 2 || (packetCount < lastPacket && byteCount < lastByte) {
            guard try read() != nil else { return false }
        }
        return true
    }

    /// The nominal frame rate, judged over the whole stream from `start` on. It is nil for an
    /// animation of one frame, which is a still. Each frame is stored in `packetsPerFrame` packets.
    mutating func rate(from start: Time, packetsPerFrame: Int) throws -> Rational? {
        let demuxer = stream.owner
        if Self.judgedUnread.contains(demuxer.container) || !demuxer.hasTimestamps {
            _ = try read(packets: 120, bytes: 4 << 20)
            if demuxer.container == "mov" { runs = [stream.indexedTicks] }
        } else if try read(packets: 20_000, bytes: 8 << 20) {
            try sample(from: start)
        }
        if packetCount == 1, ["gif", "apng"].contains(demuxer.container) { return nil }
        var rates = [stream.handle.pointee.r_frame_rate, stream.handle.pointee.avg_frame_rate]
        if !demuxer.hasTimestamps { rates.append(halation_coded_rate(stream.handle)) }
        let stated = rates.compactMap(Rational.init).filter { $0 < Limits.frameRate }
        let pace = Rational(stream.timeBase).flatMap { FramePace(runs: runs, tick: $0) }
        // Some writers give every frame the same time.
        if packetCount > 1, pace == nil { demuxer.hasTimestamps = false }
        let rate =
            demuxer.hasTimestamps ? pace?.rate(stated: stated) ?? stated.first : stated.last
        return (rate ?? 30) / Rational(packetsPerFrame)
    }

    /// Reads a few seconds at each of some places, and all of a file that states no length.
    private mutating func sample(from start: Time) throws {
        guard let length = stream.owner.statedDuration, stream.owner.canSeek else {
            while try read() != nil {}
            return
        }
        for place in 1...Self.sampleCount
        where stream.owner.seek(to: start + length * Rational(place, Self.sampleCount + 1)) {
            runs.append([])
            _ = try read(packets: 100, bytes: 1 << 20)
        }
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

    /// Where a sound ends that goes on past a time. A leap in it is damage, and not more sound.
    static func end(ofSound stream: MediaStream, past time: Time, start: Time) throws -> Time? {
        let stream = try stream.owner.seek(to: time - 1) ? stream : stream.reopened()
        var end: Time?
        while let packet = try stream.owner.read() {
            guard !packet.isHidden, let shown = packet.time, shown < max(end ?? time, time) + 10
            else { continue }
            end = max(end ?? shown, shown + (packet.duration ?? 0))
        }
        guard let end, let stated = stream.statedDuration else { return end }
        return trimmed(end, to: start + stated, in: stream, step: 0)
    }

    /// An edit list may end in the middle of a frame, and sound in the middle of its last packet.
    private static func trimmed(
        _ end: Time, to stated: Time, in stream: MediaStream, step: Time
    ) -> Time {
        stream.owner.container == "mov" && end - stated < max(step, 0.05) ? min(end, stated) : end
    }

    private static func scan(_ stream: MediaStream, start: Time, step: Time) throws -> Time? {
        let demuxer = stream.owner
        // These may know only when a frame is decoded, and it shows this much later.
        let isByDecoding = ["avi", "mpeg"].contains(demuxer.container)
        let delay = step * Rational(Int(stream.parameters.video_delay))
        var last: (start: Time, end: Time)?
        while let packet = try demuxer.read() {
            let isCounted = !demuxer.hasTimestamps && step > 0
            let stated = isByDecoding ? packet.decodingTime.map { $0 + delay } : packet.time
            let time = (isCounted ? nil : stated) ?? last?.end ?? start
            guard !packet.isHidden, last.map({ time >= $0.start }) ?? true else { continue }
            // Some containers give every frame the length of one tick of their clock.
            let length = isCounted ? nil : packet.duration.flatMap { $0 > step / 4 ? $0 : nil }
            last = (time, time + (length ?? step))
        }
        return last?.end
    }
}

import CHalationLibav
import Glibc
import HalationCore

/// Where the clock of a transport stream jumps, as it does between recordings that were joined,
/// and what makes one steady clock of it. Times are in the stream's ticks of 90 kHz.
struct Splices: Sendable {
    /// What is added to a stream's timestamps from a place in the file on.
    private typealias Shift = (position: Int64, ticks: Int64)

    private var shifts: [Int32: [Shift]] = [:]
    /// The main stream's key frames, no more than two a second, on the steady clock.
    private var marks: [(position: Int64, time: Int64)] = []

    private static let tick = AVRational(num: 1, den: 90_000)
    /// A shorter leap forward is a gap in one recording. FFmpeg draws the line here too.
    private static let longestGap: Int64 = 10 * 90_000
    /// Each reader of a file has a demuxer of its own, and all must agree without reading it again.
    private static let known = Memo<[Int], Splices?>(capacity: 256)

    /// Nil if the file's clock is steady as it is.
    static func find(in file: InputFile) throws -> Splices? {
        var status = stat()
        fstat(file.descriptor, &status)
        let identity = [status.st_dev, status.st_ino].map(Int.init(truncatingIfNeeded:))
        let version = [status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec]
        return try known.value(for: identity + version) {
            let demuxer = try Demuxer(file, joinsSplices: false)
            guard
                let main = demuxer.streams.first(where: \.isPicture)
                    ?? demuxer.streams.first(where: \.isSound)
            else { return nil }
            // Reading a long recording through takes seconds, so samples decide whether to.
            if file.byteCount > 32 << 20, try looksSteady(file, stream: main.index) { return nil }
            return try Splices(scanning: demuxer, main: Int32(main.index))
        }
    }

    private static func looksSteady(_ file: InputFile, stream: Int) throws -> Bool {
        let demuxer = try Demuxer(file, joinsSplices: false).select(stream).owner
        let times = try (0..<64).compactMap { step -> Int64? in
            guard demuxer.seek(toByte: Int64(file.byteCount / 64 * step)) else { return nil }
            return try demuxer.read().map(\.handle.pointee.dts).flatMap {
                $0 == HALATION_NO_TIME ? nil : $0
            }
        }
        let steps = zip(times.dropFirst(), times).map(-).sorted()
        guard let least = steps.first, let most = steps.last else { return false }
        return least >= 0 && most <= steps[steps.count / 2] * 4 + longestGap
    }

    /// Follows one stream's timestamps.
    private struct Clock {
        private(set) var last: Int64?
        /// Where the latest run without a jump began.
        private var start: Int64 = 0
        /// The latest distance between two packets.
        private(set) var step: Int64?

        func hasPassed(_ time: Int64) -> Bool { last.map { start <= time && time <= $0 } ?? false }

        /// Whether a packet that is decoded at this time starts another recording.
        mutating func jumps(to time: Int64) -> Bool {
            defer { last = time }
            guard let last else {
                start = time
                return false
            }
            // Slides may be far apart all along, and broadcasts jitter by a few milliseconds.
            let isLeap = step.map { time - last > longestGap + $0 } ?? false
            if isLeap || time < last - 90_000 / 20 {
                start = time
                return true
            }
            if time > last { step = time - last }
            return false
        }
    }

    private init?(scanning demuxer: Demuxer, main: Int32) throws {
        var clocks: [Int32: Clock] = [:]
        var others: [(stream: Int32, position: Int64)] = []
        var (shift, latest): (Int64, Int64) = (0, .min)
        while let next = try demuxer.readAnyStream() {
            let packet = withExtendedLifetime(next) { next.handle.pointee }
            guard packet.dts != HALATION_NO_TIME, packet.pos >= 0 else { continue }
            let before = clocks[main]?.last ?? packet.dts
            let jumps = clocks[packet.stream_index, default: Clock()].jumps(to: packet.dts)
            guard packet.stream_index == main else {
                if jumps { others.append((packet.stream_index, packet.pos)) }
                continue
            }
            // Where the sound plays on through a leap, only the picture has paused.
            let middle = (before + packet.dts) / 2
            let isPause =
                jumps && packet.dts > before && clocks.values.contains { $0.hasPassed(middle) }
            let shown = max(packet.pts, packet.dts)
            if jumps, !isPause {
                shift = latest + (clocks[main]?.step ?? packet.duration) - shown
                shifts[main, default: []].append((packet.pos, shift))
            }
            latest = max(latest, shown + shift)
            if next.isKey, marks.last.map({ shown + shift >= $0.time + 45_000 }) ?? true {
                marks.append((packet.pos, shown + shift))
            }
        }
        guard let joins = shifts[main] else { return nil }
        for (stream, position) in others {
            shifts[stream, default: []].append((position, Self.shift(at: position, among: joins)))
        }
    }

    /// Another stream jumps a little before or after the main one, and takes the same shift so as
    /// to stay in step. It may also have a gap of its own, and then keeps the shift in force.
    private static func shift(at position: Int64, among joins: [Shift]) -> Int64 {
        let before = joins.last { $0.position <= position }
        let kept = before?.ticks ?? 0
        // Streams are interleaved within a second, which this many bytes hold at 64 Mb/s.
        guard let after = joins.first(where: { $0.position > position }),
            after.position - position < min(position - (before?.position ?? 0), 8 << 20)
        else { return kept }
        return after.ticks
    }

    /// Puts a packet from a place in the file on the steady clock.
    func retime(_ packet: Packet, at position: Int64) {
        let handle = packet.handle
        guard
            let shift = shifts[handle.pointee.stream_index]?.last(where: { $0.position <= position }
            )
        else { return }
        if handle.pointee.pts != HALATION_NO_TIME { handle.pointee.pts += shift.ticks }
        if handle.pointee.dts != HALATION_NO_TIME { handle.pointee.dts += shift.ticks }
    }

    /// Where in the file to start reading for a time on the steady clock.
    func position(before time: Time) -> Int64 {
        let ticks = time.ticks(of: Self.tick)
        return marks.last { $0.time <= ticks }?.position ?? 0
    }
}

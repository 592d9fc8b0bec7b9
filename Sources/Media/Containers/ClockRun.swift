import CHalationLibav
import HalationCore

/// A stretch of one stream's packets in which its clock does not jump.
struct ClockRun {
    let id: Int32
    let isPicture: Bool
    /// Where in the file its packets begin.
    private(set) var positions: ClosedRange<Int64>
    /// Its key frames, no more than two a second.
    private(set) var seekPoints: [(position: Int64, time: Time)] = []

    /// The codec's headers that arrive in it.
    private(set) var headers: [(position: Int64, bytes: [UInt8])] = []

    private let tick: Time
    /// MPEG's packets say when they are decoded, and its clock may leap ahead at a join.
    private let isMPEG: Bool
    /// By how many frames showing lags behind decoding.
    private let delay: Int64
    /// These are in ticks: when its first and its last packet show, and when the latest is due.
    private let first: Int64
    private var (last, due, nextSeekPoint): (Int64, Int64, Int64)
    /// The latest distance between two packets.
    private var step: Int64?
    private var lastLength: Int64 = 0
    private let ticksPerSecond: Int64

    /// In seconds. A shorter leap forward is a gap in one recording. FFmpeg has the same limit.
    private static let longestGap: Int64 = 10

    var start: Time { Rational(Int(first)) * tick }
    var end: Time { Rational(Int(last &+ lastLength)) * tick }

    /// Reads a file through, and returns the runs of its picture and sound as they lie in it.
    static func all(in demuxer: Demuxer) throws -> [ClockRun] {
        var runs: [ClockRun] = []
        var latest: [Int32: (run: Int, position: Int64)] = [:]
        while let packet = try demuxer.readAnyStream() {
            let stream = try demuxer.stream(of: packet)
            let fields = withExtendedLifetime(packet) { packet.handle.pointee }
            let due = demuxer.isMPEG ? fields.dts : fields.pts
            guard stream.isPicture || stream.isSound, due != HALATION_NO_TIME else { continue }
            let before = latest[stream.id]
            let position = max(fields.pos, before?.position ?? 0)
            var index = before?.run ?? runs.count
            if before == nil || runs[index].jumps(to: due, isKey: packet.isKey) {
                index = runs.count
                runs.append(ClockRun(stream, at: position, due: due, shown: max(fields.pts, due)))
            }
            runs[index].add(fields, due: due, at: position)
            if let bytes = packet.parameterSets { runs[index].headers.append((position, bytes)) }
            latest[stream.id] = (index, position)
        }
        return runs.sorted { $0.positions.lowerBound < $1.positions.lowerBound }
    }

    private init(_ stream: MediaStream, at position: Int64, due: Int64, shown: Int64) {
        (id, isPicture, positions) = (stream.id, stream.isPicture, position...position)
        tick = Rational(stream.timeBase) ?? 1
        ticksPerSecond = Int64((1 / tick).roundedUp)
        (isMPEG, delay) = (stream.owner.isMPEG, Int64(stream.parameters.video_delay))
        (first, last, self.due, nextSeekPoint) = (shown, shown, due, shown)
    }

    /// Whether a packet that is due at this time starts another recording.
    private func jumps(to time: Int64, isKey: Bool) -> Bool {
        // Slides may be far apart all along, and broadcasts jitter by a few milliseconds.
        let isLeap = step.map { time &- due > Self.longestGap * ticksPerSecond &+ $0 } ?? false
        let goesBack = time < due &- ticksPerSecond / 20
        // Elsewhere frames are due out of order, but no key frame is.
        return isMPEG ? isLeap || goesBack : goesBack && isKey
    }

    private mutating func add(_ packet: AVPacket, due time: Int64, at position: Int64) {
        if time > due { step = time &- due }
        (due, positions) = (time, positions.lowerBound...position)
        let length = (isMPEG && isPicture) || packet.duration <= 0 ? step : nil
        lastLength = length ?? packet.duration
        // A programme stream need not say when each frame shows.
        let shown = packet.pts == HALATION_NO_TIME ? time : packet.pts
        last = max(last, shown, isMPEG && delay == 1 ? time &+ lastLength : time)
        guard packet.flags & AV_PKT_FLAG_KEY != 0, packet.pos >= 0, shown >= nextSeekPoint else {
            return
        }
        seekPoints.append((position, Rational(Int(shown)) * tick))
        nextSeekPoint = shown &+ ticksPerSecond / 2
    }
}

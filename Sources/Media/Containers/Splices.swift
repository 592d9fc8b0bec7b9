import CHalationLibav
import HalationCore

/// Where the clock of a file jumps and its streams are numbered anew, as they do between
/// recordings that were joined, and what makes one steady recording of it.
struct Splices: Sendable {
    /// Each stream, and where its first packet lies.
    private(set) var streamStarts: [(id: Int32, position: Int64)] = []
    private(set) var unreadableBytes = 0
    /// The first stream of all those that each one carries on.
    private var heads: [Int32: Int32] = [:]
    /// What is added to each stream's timestamps from a place in the file on.
    private var shifts: [Int32: [(position: Int64, by: Time)]] = [:]
    /// Where each line of streams goes on under another number.
    private var handovers: [Int32: [Int64]] = [:]
    /// The codec's header for each stream from a place on. A seek could pass one by unseen.
    private var headers: [Int32: [(position: Int64, bytes: [UInt8])]] = [:]
    /// The main stream's key frames, on the steady clock.
    private var seekPoints: [(position: Int64, time: Time)] = []
    private var recordingCount = 0

    /// Each reader of a file has a demuxer of its own, and all must agree without reading it again.
    private static let known = Memo<FileStamp, Splices>(capacity: 256)

    /// Reads the file through. A short recording between two samples of it would go unseen.
    static func find(in file: InputFile) throws -> Splices {
        try known.value(for: FileStamp(of: file)) {
            let demuxer = try Demuxer(file, joinsSplices: false)
            let tracks = TrackChoice(demuxer)
            let main = (tracks.picture ?? tracks.sounds.first)?.id
            var splices = Splices(try ClockRun.all(in: demuxer), main: main)
            splices.unreadableBytes =
                file.byteCount - Int(avio_seek(demuxer.input.handle, 0, SEEK_CUR))
            if demuxer.container == "matroska" {
                for stream in demuxer.streams {
                    splices.headers[stream.id] = MatroskaElement(file).laterHeaders(
                        ofTrack: stream.index)
                }
            }
            return splices
        }
    }

    /// Whether the file is one recording.
    var isEmpty: Bool { recordingCount < 2 }

    func head(of id: Int32) -> Int32? { heads[id] }

    /// The first place after another at which a stream is carried on by another.
    func handover(of head: Int32, after position: Int64) -> Int64? {
        handovers[head]?.first { $0 > position }
    }

    /// The header that a stream has changed to by some place, if any.
    func header(of id: Int32, at position: Int64) -> [UInt8]? {
        headers[id].flatMap { $0.prefix($0.partitionPoint { $0.position > position }).last }?.bytes
    }

    private init(_ runs: [ClockRun], main: Int32?) {
        findHeads(of: runs)
        var carriers: [Int32: Int32] = [:]
        for run in runs {
            let head = heads[run.id] ?? run.id
            headers[run.id, default: []] += run.headers
            if carriers.updateValue(run.id, forKey: head) ?? run.id != run.id {
                handovers[head, default: []].append(run.positions.lowerBound)
            }
        }
        let head = main.flatMap { heads[$0] }
        var recordings: [Recording] = []
        let sounds = runs.filter { !$0.isPicture && heads[$0.id] != head }
        for run in runs where heads[run.id] == head {
            if recordings.last?.pauses(before: run, under: sounds) == true {
                recordings[recordings.count - 1].main.append(run)
            } else {
                recordings.append(Recording(main: [run]))
            }
        }
        recordingCount = recordings.count
        guard !isEmpty else { return }
        for run in runs where heads[run.id] != head {
            recordings[recordings.index(holding: run)].others.append(run)
        }
        var end: Time?
        for recording in recordings {
            let shift = end.map { $0 - recording.start } ?? 0
            end = recording.end + shift
            for run in recording.main + recording.others {
                shifts[run.id, default: []].append((run.positions.lowerBound, shift))
            }
            seekPoints += recording.main.flatMap(\.seekPoints).map {
                ($0.position, $0.time + shift)
            }
        }
    }

    /// A stream carries on the first of its kind that is silent wherever it has packets itself.
    private mutating func findHeads(of runs: [ClockRun]) {
        let streams = Dictionary(grouping: runs, by: \.id)
        var lines: [[ClockRun]] = []
        for run in runs where heads[run.id] == nil {
            let own = streams[run.id] ?? []
            let line = lines.firstIndex { line in
                line[0].isPicture == run.isPicture
                    && !line.contains { other in
                        own.contains { $0.positions.overlaps(other.positions) }
                    }
                    && line.contains { $0.precedes(run) }
            }
            if let line { lines[line] += own } else { lines.append(own) }
            heads[run.id] = line.map { lines[$0][0].id } ?? run.id
            streamStarts.append((run.id, run.positions.lowerBound))
        }
    }

    /// Puts a stream's packet from a place in the file on the steady clock, and says by how much.
    func retime(_ packet: Packet, of id: Int32, at position: Int64) -> Time {
        guard let shifts = shifts[id] else { return 0 }
        let index = max(shifts.partitionPoint { $0.position > position } - 1, 0)
        let handle = packet.handle
        let ticks = Int64((shifts[index].by / (Rational(handle.pointee.time_base) ?? 1)).rounded)
        if handle.pointee.pts != HALATION_NO_TIME { handle.pointee.pts &+= ticks }
        if handle.pointee.dts != HALATION_NO_TIME { handle.pointee.dts &+= ticks }
        return shifts[index].by
    }

    /// Where in the file to start reading for a time on the steady clock.
    func position(before time: Time) -> Int64 { seekPoints.last { $0.time <= time }?.position ?? 0 }
}

/// The runs that share one clock.
private struct Recording {
    /// Those of the picture, or of the sound if there is no picture. There is at least one.
    var main: [ClockRun]
    var others: [ClockRun] = []

    private var shown: ClosedRange<Time> {
        main[0].start...max(main[main.count - 1].end, main[0].start)
    }

    /// Sound with another clock is of another programme.
    private var sounds: [ClockRun] {
        others.filter { !$0.isPicture && $0.start < shown.upperBound && $0.end > shown.lowerBound }
    }

    var start: Time { .start(picture: shown.lowerBound, sound: sounds.map(\.start).min()) }
    var end: Time { .end(picture: shown.upperBound, sound: sounds.map(\.end).max()) }

    /// Where the sound plays on through a leap, only the picture has paused.
    func pauses(before next: ClockRun, under sounds: [ClockRun]) -> Bool {
        let last = main[main.count - 1]
        let middle = (last.end + next.start) / 2
        let gap =
            last.positions.upperBound..<max(next.positions.lowerBound, last.positions.upperBound)
        return last.id == next.id && last.end < next.start
            && sounds.contains {
                $0.start <= middle && middle <= $0.end && $0.positions.overlaps(gap)
            }
    }
}

extension [Recording] {
    /// The streams of a recording start in any order, so a run goes by where its middle lies.
    fileprivate func index(holding run: ClockRun) -> Int {
        let middle = run.positions.lowerBound + Int64(run.positions.count / 2)
        return Swift.max(partitionPoint { $0.main[0].positions.lowerBound > middle } - 1, 0)
    }
}

extension ClockRun {
    /// Whether it lies before another in the file, and is not just a short track beside it.
    fileprivate func precedes(_ next: ClockRun) -> Bool {
        positions.upperBound < next.positions.lowerBound && (positions.count > 1 || isPicture)
    }
}

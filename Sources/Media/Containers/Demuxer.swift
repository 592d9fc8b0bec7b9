import CHalationLibav
import HalationCore

/// Reads the packets of one stream of a media file.
final class Demuxer {
    /// libav's name for the container.
    let container: String
    /// Whether its packets say when they show. Those of a raw video stream must be counted.
    var hasTimestamps: Bool
    /// How often it has had to pass over damage.
    private(set) var faultCount = 0
    let input: FileInput
    private let handle: UnsafeMutablePointer<AVFormatContext>
    /// The stream that is read, and those that carry it on.
    private var (selected, successors) = (0, Set<Int>())
    private var splices: Splices?
    /// For how many more packets a gap in time means damage, and when the next one is due.
    private var suspectCount = 0
    private var due: Time?
    /// The tick at which the latest packet of Ogg Opus ended.
    private var opusEnd: Int64?
    /// How early the latest packet of an AVI file came.
    private var lostTicks: Int64 = 0
    /// Where in the file the latest packet began that said so.
    private var position: Int64 = 0
    /// Where reading stops for now, since another stream carries the selected one on from there.
    private var handover: Int64?
    /// The codec's header that is in force, once the selected stream has changed it.
    private var header: [UInt8]?
    /// What was added to the last packet's times.
    private var clockShift: Time?

    /// Reads the header of a file whose format is known.
    convenience init(
        _ input: FileInput, as format: UnsafePointer<AVInputFormat>, called name: String
    ) throws {
        try self.init(input, InputFormat(format), called: name)
    }

    private init(_ input: FileInput, _ format: InputFormat, called name: String) throws {
        self.input = input
        container = format.name
        hasTimestamps = format.handle.pointee.flags & AVFMT_NOTIMESTAMPS == 0
        var (context, options) = (avformat_alloc_context(), OpaquePointer?.none)
        defer { av_dict_free(&options) }
        let fresh = try allocated(context)
        (fresh.pointee.pb, fresh.pointee.video_codec_id) = (input.handle, format.codec)
        av_opt_set(fresh, "protocol_whitelist", "none", 0)
        for (key, value) in format.options {
            av_dict_set(&options, key, value, 0)
        }
        let (status, complaint) = LibavLog.listen {
            avformat_open_input(&context, "", format.handle, &options)
        }
        if status < 0, complaint == "moov atom not found" {
            throw HalationError(
                .unsupportedMedia,
                "its recording or its copy is incomplete: it lacks its index (moov), which is "
                    + "written last. Copy it again from the original.")
        }
        try status.check(.unsupportedMedia, "read it as \(name)", detail: complaint)
        handle = try allocated(context)
    }

    /// Without `joinsSplices`, the timestamps of joined recordings are given as they are.
    convenience init(_ file: InputFile, joinsSplices: Bool = true) throws {
        let input = try FileInput(file)
        let format = try InputFormat(of: input)
        try self.init(input, format, called: format.name)
        // These say in their headers all that decoders need, and finding out more decodes frames.
        if !["mov", "matroska", "yuv4mpegpipe"].contains(container), !isImage {
            let (_, complaint) = LibavLog.listen { avformat_find_stream_info(handle, nil) }
            // The packets that this has read are yet to be handed on.
            if complaint != nil, container == "flv" { suspectCount = .max }
        }
        if container == "yuv4mpegpipe", let picture = streams.first?.handle.pointee.codecpar {
            Y4MColorTag.read(from: try input.firstLine(limit: 256), into: &picture.pointee)
        }
        let mayRestart =
            format.handle.pointee.flags & AVFMT_TS_DISCONT != 0
            || container == "flv" || (container == "matroska" && MatroskaElement(file).mayBeJoined)
        if joinsSplices, mayRestart {
            splices = try Splices.find(in: file)
            try findLateStreams()
        }
    }

    deinit {
        var handle = Optional(handle)
        avformat_close_input(&handle)
    }

    /// libav knows a stream of an MPEG file only once it has met it.
    private func findLateStreams() throws {
        func isKnown(_ id: Int32) -> Bool { streams.contains { $0.id == id } }
        let late = splices?.streamStarts.filter { !isKnown($0.id) } ?? []
        for (id, position) in late where seek(toByte: max(position - (1 << 20), 0)) {
            while !isKnown(id), try readAnyStream() != nil {}
        }
        if !late.isEmpty { _ = seek(toByte: 0) }
    }

    var streams: [MediaStream] {
        (0..<Int(handle.pointee.nb_streams)).compactMap { handle.pointee.streams[$0] }
            .map { MediaStream(handle: $0, owner: self) }
    }

    /// Its streams, without those that only carry another on under a new number.
    var tracks: [MediaStream] { streams.filter { splices?.head(of: $0.id) ?? $0.id == $0.id } }

    /// The indices of the streams in each programme of a broadcast.
    var programmes: [[Int]] {
        (0..<Int(handle.pointee.nb_programs)).compactMap { handle.pointee.programs[$0]?.pointee }
            .map { UnsafeBufferPointer(start: $0.stream_index, count: Int($0.nb_stream_indexes)) }
            .map { $0.map(Int.init) }
    }

    /// By the container's clock.
    var chapters: [Chapter] {
        (0..<Int(handle.pointee.nb_chapters)).compactMap { handle.pointee.chapters[$0]?.pointee }
            .map {
                let title = String(tag: "title", in: $0.metadata)
                return Chapter(at: Time(ticks: $0.start, of: $0.time_base) ?? 0, title: title ?? "")
            }
    }

    /// Whether it holds one picture.
    var isImage: Bool { container.hasSuffix("_pipe") || container == "image2pipe" }

    /// Whether it is a programme stream or a transport stream, which can be read from any byte.
    var isMPEG: Bool { container == "mpeg" || container == "mpegts" }

    /// Whether it is several recordings in one, whose sound may overlap a little at the joins.
    var isSpliced: Bool { splices?.isEmpty == false }

    /// Whether it can be read from anywhere but its start.
    var canSeek: Bool { hasTimestamps && (isMPEG || !isSpliced) }

    /// How many bytes at its end libav cannot get to.
    var unreadableBytes: Int { splices?.unreadableBytes ?? 0 }

    /// How long the container says that it lasts, which may be wrong.
    var statedDuration: Time? {
        Time(ticks: handle.pointee.duration, of: AVRational(num: 1, den: AV_TIME_BASE))
    }

    /// Whether that is only libav's guess from the bit rate.
    var isDurationEstimated: Bool {
        handle.pointee.duration_estimation_method == AVFMT_DURATION_FROM_BITRATE
    }

    func tag(_ key: String) -> String? {
        String(tag: key, in: handle.pointee.metadata)
    }

    /// Reads only this stream from now on.
    func select(_ index: Int) throws -> MediaStream {
        let streams = streams
        guard streams.indices.contains(index) else {
            throw HalationError(.unsupportedMedia, "it has changed since it was first read")
        }
        selected = index
        successors = Set(
            streams.filter { splices?.head(of: $0.id) == streams[index].id }.map(\.index))
        for stream in streams {
            let isRead = stream.index == index || successors.contains(stream.index)
            stream.handle.pointee.discard = isRead ? AVDISCARD_DEFAULT : AVDISCARD_ALL
        }
        if successors.count > 1 { _ = seek(toByte: 0) }
        return streams[index]
    }

    /// The next packet, or nil at the end or at damage that the container cannot get past.
    func read() throws -> Packet? {
        while let packet = try readAnyStream() {
            let stream = try stream(of: packet)
            guard stream.index == selected || successors.contains(stream.index) else { continue }
            position = max(position, packet.handle.pointee.pos)
            // Two recordings may decode with different delays, which leaves a gap where they meet.
            let shift = splices?.retime(packet, of: stream.id, at: position)
            if exchange(&clockShift, with: shift) != shift { due = nil }
            header =
                splices == nil
                ? packet.parameterSets ?? header : splices?.header(of: stream.id, at: position)
            (packet.codec, packet.header) = (stream.parameters.codec_id, header)
            // After a seek, they may be of another place.
            if packet.isKey { packet.hideParameterSets() }
            if container == "avi" {
                let shift = stream.retime(packet)
                if shift > lostTicks { faultCount += 1 }
                lostTicks = shift
            }
            checkForGap(before: packet)
            return packet
        }
        // libav gives a stream's last frame only at the end of the file, and so is shown one.
        guard let handover, seek(toByte: handover) else { return nil }
        return try read()
    }

    func stream(of packet: Packet) throws -> MediaStream {
        let stream = handle.pointee.streams[Int(packet.handle.pointee.stream_index)]
        return MediaStream(handle: try allocated(stream), owner: self)
    }

    /// A gap alone is a variable rate, and a broken count of packets alone is a join.
    private func checkForGap(before packet: Packet) {
        if packet.isCorrupt { suspectCount = max(suspectCount, 4) }
        guard suspectCount > 0, let time = packet.decodingTime, let length = packet.duration else {
            return
        }
        suspectCount -= 1
        if let due, time >= due + length { (faultCount, suspectCount) = (faultCount + 1, 0) }
        due = suspectCount > 0 ? time + length : nil
    }

    /// The next packet of any stream that is not discarded, with its times as the file has them.
    func readAnyStream() throws -> Packet? {
        let packet = try Packet()
        while true {
            let (status, complaint) = LibavLog.listen { av_read_frame(handle, packet.handle) }
            // These find their place again after damage, and tell only the log.
            if complaint != nil, container == "flv" || (container == "matroska" && !isSpliced) {
                faultCount += 1
            }
            try input.checkReads()
            if status == HALATION_AGAIN { continue }
            guard status >= 0 else { return nil }
            let stream = try stream(of: packet)
            packet.handle.pointee.time_base = stream.timeBase
            if container == "ogg", stream.parameters.codec_id == AV_CODEC_ID_OPUS {
                restartClock(ifOpening: packet)
            }
            return packet
        }
    }

    /// libav 9 gives the first packet of a chained song the last song's clock, and the rest its own.
    private func restartClock(ifOpening packet: Packet) {
        let (fields, skipped) = (packet.handle, Int64(packet.leadingSkip))
        if skipped > 0, fields.pointee.pts == opusEnd {
            (fields.pointee.pts, fields.pointee.dts) = (-skipped, -skipped)
        }
        opusEnd = fields.pointee.pts &+ fields.pointee.duration
    }

    private func seek(toByte byte: Int64) -> Bool {
        (position, due) = (byte, nil)
        if successors.count > 1 {
            handover = splices?.handover(of: streams[selected].id, after: byte)
            input.end(at: handover)
        }
        return av_seek_frame(handle, -1, byte, AVSEEK_FLAG_BYTE) >= 0
    }

    /// Goes to about the last key frame at or before a time. Where it really went must be checked.
    func seek(to time: Time) -> Bool {
        (position, due) = (0, nil)
        // libav searches by timestamps, and those of a spliced stream are out of order.
        if let splices, isSpliced { return isMPEG && seek(toByte: splices.position(before: time)) }
        // Matroska indexes its video alone, and would read the whole file to find a sound.
        let streams = streams
        let guide =
            (container == "matroska" ? streams.first { $0.isPicture } : nil) ?? streams[selected]
        let stream = streams[selected].isPicture ? streams[selected] : guide
        let ticks = time.ticks(of: stream.timeBase)
        return av_seek_frame(handle, Int32(stream.index), ticks, AVSEEK_FLAG_BACKWARD) >= 0
    }
}

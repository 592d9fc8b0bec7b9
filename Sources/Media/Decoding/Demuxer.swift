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
    private var selected = 0
    private var splices: Splices?
    /// For how many more packets a gap in time means damage, and when the next one is due.
    private var suspectCount = 0
    private var due: Time?
    /// How early the latest packet of an AVI file came.
    private var lostTicks: Int64 = 0
    /// Where in the file the latest packet began that said so.
    private var position: Int64 = 0

    /// The containers that hold all their media themselves. Playlists and the like open other
    /// files, and so are not among them.
    private static let containers: Set<String> = [
        "aac", "ac3", "aiff", "amr", "ape", "apng", "asf", "au", "av1", "avi", "caf", "dnxhd",
        "dts", "dv", "eac3", "flac", "flv", "gif", "h263", "h264", "hevc", "ivf", "loas", "m4v",
        "matroska", "mjpeg", "mov", "mp3", "mpeg", "mpegts", "mpegvideo", "mxf", "nut", "obu",
        "ogg", "rm", "truehd", "vc1", "w64", "wav", "wtv", "wv", "yuv4mpegpipe",
    ]

    /// Reads the header of a file whose format is known.
    init(_ input: FileInput, as format: UnsafePointer<AVInputFormat>, called name: String) throws {
        self.input = input
        container = Self.name(of: format)
        hasTimestamps = format.pointee.flags & AVFMT_NOTIMESTAMPS == 0
        var context = avformat_alloc_context()
        let fresh = try allocated(context)
        fresh.pointee.pb = input.handle
        av_opt_set(fresh, "protocol_whitelist", "none", 0)
        let (status, complaint) = LibavLog.listen { avformat_open_input(&context, "", format, nil) }
        if status < 0, complaint == "moov atom not found" {
            throw HalationError(
                .unsupportedMedia,
                "its recording or its copy is incomplete: it lacks its index (moov), which is "
                    + "written last. Copy it again from the original.")
        }
        try status.check(.unsupportedMedia, "read it as \(name)", detail: complaint)
        handle = try allocated(context)
    }

    /// Without `joinsSplices`, a transport stream's timestamps are given as they are.
    convenience init(_ file: InputFile, joinsSplices: Bool = true) throws {
        let input = try FileInput(file)
        let format = try Self.format(of: input, byteCount: file.byteCount)
        try self.init(input, as: format, called: Self.name(of: format))
        // These say in their headers all that decoders need, and finding out more decodes frames.
        if !["mov", "matroska", "yuv4mpegpipe"].contains(container), !isImage {
            let (_, complaint) = LibavLog.listen { avformat_find_stream_info(handle, nil) }
            // The packets that this has read are yet to be handed on.
            if complaint != nil, container == "flv" { suspectCount = .max }
        }
        if container == "yuv4mpegpipe", let picture = streams.first?.handle.pointee.codecpar {
            Y4MColorTag.read(from: try input.firstLine(limit: 256), into: &picture.pointee)
        }
        if joinsSplices, container == "mpegts" { splices = try Splices.find(in: file) }
    }

    deinit {
        var handle = Optional(handle)
        avformat_close_input(&handle)
    }

    private static func name(of format: UnsafePointer<AVInputFormat>) -> String {
        String(String(cString: format.pointee.name).prefix { $0 != "," })
    }

    private static func format(
        of input: FileInput, byteCount: Int
    ) throws -> UnsafePointer<AVInputFormat> {
        guard byteCount > 0 else { throw HalationError(.unsupportedMedia, "it is empty") }
        var format: UnsafePointer<AVInputFormat>?
        av_probe_input_buffer2(input.handle, &format, "", nil, 0, 0)
        try input.checkReads()
        let name = format.map(Self.name)
        if let format, let name, containers.contains(name) || name.hasSuffix("_pipe") {
            return format
        }
        throw HalationError(.unsupportedMedia, refusal(of: input, takenFor: name))
    }

    /// Why a file is no source. `name` is that of the format that libav takes it for.
    private static func refusal(of input: FileInput, takenFor name: String?) -> String {
        // Newer versions of libav know an M3U list only by the file's name.
        if ["concat", "hls", "dash", "imf", "sdp"].contains(name) || input.starts(with: "#EXTM3U") {
            return "it is a playlist, which points to other files. Name those instead."
        }
        let refusal = "it is not a video, a picture or a sound"
        // libav takes much JSON for this format of subtitles.
        if name == "tedcaptions" || input.starts(with: "{") {
            return "\(refusal), but JSON. A timeline's name ends in .json or .otio."
        }
        return refusal + (name.map { " that Halation reads (\($0))" } ?? "")
    }

    var streams: [MediaStream] {
        (0..<Int(handle.pointee.nb_streams)).compactMap { handle.pointee.streams[$0] }
            .map { MediaStream(handle: $0, owner: self) }
    }

    /// Whether it holds one picture. HEIF keeps a photograph in the same boxes as a film.
    var isImage: Bool {
        let brand = container == "mov" ? tag("major_brand") : nil
        return container.hasSuffix("_pipe") || ["avif", "heic", "heix", "mif1"].contains(brand)
    }

    var isTiled: Bool { halation_is_tiled(handle) != 0 }

    /// Whether it is several recordings in one, whose sound may overlap a little at the joins.
    var isSpliced: Bool { splices != nil }

    /// How long the container says that it lasts, which may be wrong.
    var statedDuration: Time? {
        Time(ticks: handle.pointee.duration, of: AVRational(num: 1, den: AV_TIME_BASE))
    }

    func tag(_ key: String) -> String? {
        String(libav: av_dict_get(handle.pointee.metadata, key, nil, 0)?.pointee.value)
    }

    /// Reads only this stream from now on.
    func select(_ index: Int) throws -> MediaStream {
        let streams = streams
        guard streams.indices.contains(index) else {
            throw HalationError(.unsupportedMedia, "it has changed since it was first read")
        }
        for stream in streams {
            stream.handle.pointee.discard =
                stream.index == index ? AVDISCARD_DEFAULT : AVDISCARD_ALL
        }
        selected = index
        return streams[index]
    }

    /// The next packet, or nil at the end or at damage that the container cannot get past.
    func read() throws -> Packet? {
        while let packet = try readAnyStream() {
            guard packet.handle.pointee.stream_index == selected else { continue }
            position = max(position, packet.handle.pointee.pos)
            splices?.retime(packet, at: position)
            if container == "avi" {
                let shift = streams[selected].retime(packet)
                if shift > lostTicks { faultCount += 1 }
                lostTicks = shift
            }
            checkForGap(before: packet)
            return packet
        }
        return nil
    }

    /// A gap alone is a variable rate, and a broken count of packets alone is a join.
    private func checkForGap(before packet: Packet) {
        if packet.isCorrupt { suspectCount = max(suspectCount, 4) }
        guard suspectCount > 0, let time = packet.decodingTime, let length = packet.duration else {
            return
        }
        suspectCount -= 1
        if let due, time > due + length { (faultCount, suspectCount) = (faultCount + 1, 0) }
        due = suspectCount > 0 ? time + length : nil
    }

    /// The same, from whichever stream comes next.
    func readAnyStream() throws -> Packet? {
        let packet = try Packet()
        while true {
            let (status, complaint) = LibavLog.listen { av_read_frame(handle, packet.handle) }
            // These find their place again after damage, and tell only the log.
            if complaint != nil, container == "flv" || container == "matroska" { faultCount += 1 }
            try input.checkReads()
            if status == HALATION_AGAIN { continue }
            guard status >= 0 else { return nil }
            let stream = handle.pointee.streams[Int(packet.handle.pointee.stream_index)]
            packet.handle.pointee.time_base = stream?.pointee.time_base ?? AVRational()
            return packet
        }
    }

    func seek(toByte byte: Int64) -> Bool {
        (position, due) = (byte, nil)
        return av_seek_frame(handle, -1, byte, AVSEEK_FLAG_BYTE) >= 0
    }

    /// Goes to about the last key frame at or before a time. Where it really went must be checked.
    func seek(to time: Time) -> Bool {
        due = nil
        // libav searches by timestamps, and those of a spliced stream are out of order.
        if let splices { return seek(toByte: splices.position(before: time)) }
        // Matroska indexes its video alone, and would read the whole file to find a sound.
        let streams = streams
        let guide =
            (container == "matroska" ? streams.first { $0.isPicture } : nil) ?? streams[selected]
        let stream = streams[selected].isPicture ? streams[selected] : guide
        let ticks = time.ticks(of: stream.timeBase)
        return av_seek_frame(handle, Int32(stream.index), ticks, AVSEEK_FLAG_BACKWARD) >= 0
    }
}

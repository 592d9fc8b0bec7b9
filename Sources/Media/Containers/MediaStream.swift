import CHalationLibav
import HalationCore

/// One of a demuxer's streams.
struct MediaStream {
    let handle: UnsafeMutablePointer<AVStream>
    /// Keeps `handle` alive.
    let owner: Demuxer

    var index: Int { Int(handle.pointee.index) }
    /// What names it wherever reading began. MPEG's streams are indexed as they are met.
    var id: Int32 { owner.isMPEG ? handle.pointee.id : handle.pointee.index }
    var parameters: AVCodecParameters { handle.pointee.codecpar.pointee }
    var timeBase: AVRational { handle.pointee.time_base }
    var codecName: String { parameters.codec_id.name }
    var isDefault: Bool { handle.pointee.disposition & AV_DISPOSITION_DEFAULT != 0 }
    var isSound: Bool { parameters.codec_type == AVMEDIA_TYPE_AUDIO }

    /// Whether it is video or a still. Cover art is neither.
    var isPicture: Bool {
        parameters.codec_type == AVMEDIA_TYPE_VIDEO
            && handle.pointee.disposition & AV_DISPOSITION_ATTACHED_PIC == 0
    }

    /// Whether each of its frames decodes without any other.
    var isIntraOnly: Bool { traits & AV_CODEC_PROP_INTRA_ONLY != 0 }
    /// Whether it is subtitles that are text, and not pictures.
    var isText: Bool { traits & AV_CODEC_PROP_TEXT_SUB != 0 && hasDecoder }
    var hasDecoder: Bool { avcodec_find_decoder(parameters.codec_id) != nil }

    private var traits: Int32 { avcodec_descriptor_get(parameters.codec_id)?.pointee.props ?? 0 }

    /// How long the container says that it lasts, which may be wrong.
    var statedDuration: Time? { Time(ticks: handle.pointee.duration, of: timeBase) }

    func tag(_ key: String) -> String? {
        String(tag: key, in: handle.pointee.metadata)
    }

    /// The same stream at its start, which is surer than a seek there.
    func reopened() throws -> MediaStream {
        let demuxer = try Demuxer(owner.input.file())
        demuxer.hasTimestamps = owner.hasTimestamps
        return try demuxer.select(index)
    }

    func sideData<Value: BitwiseCopyable>(_ type: AVPacketSideDataType) -> Value? {
        halation_stream_side_data(handle, type, MemoryLayout<Value>.size)?.loadUnaligned(
            as: Value.self)
    }

    /// When each of its packets is decoded, in ticks, as far as its index says.
    var indexedTicks: [Int64] {
        (0..<avformat_index_get_entries_count(handle)).compactMap {
            avformat_index_get_entry(handle, $0)?.pointee.timestamp
        }
    }

    /// The part of each frame to show, if its container names one.
    func aperture(ofFramesOf size: Size) throws -> Aperture? {
        let file = try owner.input.file()
        return switch owner.container {
        case "mov": MovieBox(file).aperture(ofTrack: Int(handle.pointee.id), stored: size)
        case "matroska":
            MatroskaElement(file).aperture(
                ofPicture: owner.streams.prefix(index).count(where: \.isPicture))
        default: nil
        }
    }

    /// When the index's last key frame at or before a time is decoded, if there is an index.
    func keyTime(before time: Time) -> Time? {
        let ticks = time.ticks(of: timeBase)
        guard
            let entry = avformat_index_get_entry_from_timestamp(handle, ticks, AVSEEK_FLAG_BACKWARD)
        else { return nil }
        return Time(ticks: entry.pointee.timestamp, of: timeBase)
    }

    /// AVI times a frame by counting those before it, so all that follow a damaged stretch come
    /// early. This gives a packet the time that the index has for it, and returns the gain.
    func retime(_ packet: Packet) -> Int64 {
        let (position, counted) = (packet.handle.pointee.pos, packet.handle.pointee.dts)
        guard isPicture, position >= 0, counted >= 0 else { return 0 }
        var (low, high) = (Int32(0), avformat_index_get_entries_count(handle))
        while low < high {
            let middle = low + (high - low) / 2
            guard let entry = avformat_index_get_entry(handle, middle)?.pointee else { break }
            // An entry points to its chunk's header of eight bytes.
            guard entry.pos == position - 8 else {
                (low, high) = entry.pos < position - 8 ? (middle + 1, high) : (low, middle)
                continue
            }
            guard entry.timestamp > counted else { break }
            packet.handle.pointee.dts = entry.timestamp
            if packet.presentationTime != nil {
                packet.handle.pointee.pts &+= entry.timestamp - counted
            }
            return entry.timestamp - counted
        }
        return 0
    }
}

extension AVCodecParameters {
    /// What the codec needs before its first packet.
    var header: [UInt8] { Array(UnsafeBufferPointer(start: extradata, count: Int(extradata_size))) }
}

extension UnsafeMutablePointer<AVCodecParameters> {
    func setHeader(_ bytes: [UInt8]) throws {
        av_freep(&pointee.extradata)
        (pointee.extradata, pointee.extradata_size) = (try bytes.paddedCopy(), Int32(bytes.count))
    }
}

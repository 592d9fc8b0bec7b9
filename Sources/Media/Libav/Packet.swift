import CHalationLibav
import HalationCore

/// A piece of an encoded stream. One thread has it at a time, which is what makes it `Sendable`.
package final class Packet: @unchecked Sendable {
    let handle: UnsafeMutablePointer<AVPacket>
    /// What a demuxer's packet is coded in, and with which header if not with its stream's first.
    var codec = AV_CODEC_ID_NONE
    var header: [UInt8]?

    init() throws {
        handle = try allocated(av_packet_alloc())
    }

    deinit {
        var handle = Optional(handle)
        av_packet_free(&handle)
    }

    package var byteCount: Int { Int(handle.pointee.size) }

    package var bytes: [UInt8] {
        Array(UnsafeBufferPointer(start: handle.pointee.data, count: Int(handle.pointee.size)))
    }

    /// The parameter sets that have been found in it, for a container's header.
    var parameterSets: [UInt8]? {
        var count = 0
        let start = av_packet_get_side_data(handle, AV_PKT_DATA_NEW_EXTRADATA, &count)
        return start.map { Array(UnsafeBufferPointer(start: $0, count: count)) }
    }

    /// Keeps `parameterSets` from a decoder, which is told of headers by `header`. libav cannot
    /// remove one piece of side data, so it is given a type that decoders pass over.
    func hideParameterSets() {
        for index in 0..<Int(handle.pointee.side_data_elems)
        where handle.pointee.side_data[index].type == AV_PKT_DATA_NEW_EXTRADATA {
            handle.pointee.side_data[index].type = AV_PKT_DATA_ENCRYPTION_INIT_INFO
        }
    }

    package var isKey: Bool { handle.pointee.flags & AV_PKT_FLAG_KEY != 0 }
    /// Whether an edit list hides it, so that it is decoded only for the sake of others.
    var isHidden: Bool { handle.pointee.flags & AV_PKT_FLAG_DISCARD != 0 }
    var isCorrupt: Bool { handle.pointee.flags & AV_PKT_FLAG_CORRUPT != 0 }
    /// How many samples at its start only prime the decoder.
    var leadingSkip: Int {
        av_packet_get_side_data(handle, AV_PKT_DATA_SKIP_SAMPLES, nil).map {
            Int(UInt32(littleEndian: UnsafeRawPointer($0).loadUnaligned(as: UInt32.self)))
        } ?? 0
    }

    var presentationTime: Time? { Time(ticks: handle.pointee.pts, of: handle.pointee.time_base) }
    package var decodingTime: Time? {
        Time(ticks: handle.pointee.dts, of: handle.pointee.time_base)
    }
    /// The best that is known of when it shows.
    var time: Time? { presentationTime ?? decodingTime }

    var duration: Time? {
        handle.pointee.duration > 0
            ? Time(ticks: handle.pointee.duration, of: handle.pointee.time_base) : nil
    }
}

import CHalationLibav
import HalationCore

/// A chain of libavcodec's bitstream filters, of the kind that gives one packet for each.
final class PacketFilter {
    private var handle: UnsafeMutablePointer<AVBSFContext>?

    /// `filters` is in FFmpeg's syntax, and so must never hold text that a user wrote.
    init(_ filters: String, for codec: Codec) throws {
        try av_bsf_list_parse_str(filters, &handle).check(.encoderUnavailable, "set up \(filters)")
        handle?.pointee.par_in.pointee.codec_type = AVMEDIA_TYPE_VIDEO
        handle?.pointee.par_in.pointee.codec_id = codec.handle.pointee.codec_id
        handle?.pointee.time_base_in = codec.handle.pointee.time_base
        try av_bsf_init(handle).check(.encoderUnavailable, "set up \(filters)")
    }

    /// One of a stream's headers, as a filter rewrites it.
    static func header(
        _ bytes: [UInt8], of stream: MediaStream, after name: String
    ) throws -> [UInt8] {
        var handle: UnsafeMutablePointer<AVBSFContext>?
        defer { av_bsf_free(&handle) }
        try av_bsf_list_parse_str(name, &handle).check(.unsupportedMedia, "set up \(name)")
        let filter = try allocated(handle)
        try avcodec_parameters_copy(filter.pointee.par_in, stream.handle.pointee.codecpar)
            .check(.outOfMemory, "read its header")
        try filter.pointee.par_in.setHeader(bytes)
        try av_bsf_init(filter).check(.unsupportedMedia, "read its header")
        return filter.pointee.par_out.pointee.header
    }

    deinit {
        av_bsf_free(&handle)
    }

    /// Changes a packet in place.
    func apply(to packet: Packet) throws {
        try attempt(.encoderFailed, "read the encoder's stream") {
            let status = av_bsf_send_packet(handle, packet.handle)
            return status < 0 ? status : av_bsf_receive_packet(handle, packet.handle)
        }
    }
}

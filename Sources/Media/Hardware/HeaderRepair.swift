import CHalationLibav

/// Makes up for VA-API drivers that write a stream's headers themselves. Those leave out the
/// colour tags, and tell libavcodec of no parameter sets, or of others than they use. Some
/// also leave out the crop of the `padding` that they add.
final class HeaderRepair {
    /// Whether the parameter sets must be taken from the stream.
    let findsParameterSets: Bool
    private let filter: PacketFilter
    /// Those of the latest key frame.
    private(set) var parameterSets: [UInt8]?

    /// Nil for a codec whose headers are always libavcodec's own.
    init?(for codec: Codec, tags: ColorTags, padding: SIMD2<Int>?) throws {
        let id = codec.handle.pointee.codec_id
        let isFull = tags.range == AVCOL_RANGE_JPEG
        findsParameterSets = id == AV_CODEC_ID_H264 || id == AV_CODEC_ID_HEVC
        if findsParameterSets {
            let crop = padding.map { "crop_right=\($0.x):crop_bottom=\($0.y):" } ?? ""
            filter = try PacketFilter(
                "\(id.name)_metadata=\(crop)video_full_range_flag=\(isFull ? 1 : 0)"
                    + ":colour_primaries=\(tags.primaries.rawValue)"
                    + ":transfer_characteristics=\(tags.transfer.rawValue)"
                    + ":matrix_coefficients=\(tags.matrix.rawValue),extract_extradata", for: codec)
        } else if id == AV_CODEC_ID_VP9 {
            let space = tags.matrix == AVCOL_SPC_BT2020_NCL ? "bt2020" : "bt709"
            filter = try PacketFilter(
                "vp9_metadata=color_space=\(space):color_range=\(isFull ? "pc" : "tv")", for: codec)
        } else {
            return nil
        }
    }

    func repair(_ packet: Packet) throws {
        // Only key frames carry headers, and the filter copies all that it reads.
        guard packet.isKey else { return }
        try filter.apply(to: packet)
        parameterSets = packet.parameterSets ?? parameterSets
        // A muxer would take them for a change of format.
        av_packet_free_side_data(packet.handle)
    }
}

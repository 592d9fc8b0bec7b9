import CHalationLibav
import HalationCore

/// Makes frames of interlaced HEVC, which stores each field as a picture. libav's decoder gives
/// those with no word of what they are, and only its parser tells.
final class FieldWeaver {
    private let codec: Codec
    private let parser: UnsafeMutablePointer<AVCodecParserContext>
    /// The stream's first key frame settles whether it is in fields, and starts a frame.
    private var isSettled = false
    private(set) var order: VideoInfo.FieldOrder?
    /// Whether each picture that is yet to be decoded is a top field, by its timestamp.
    private var tops: [Int64: Bool] = [:]
    private var held: CodecFrame?

    /// Nil for other codecs.
    init?(_ stream: MediaStream) throws {
        guard stream.parameters.codec_id == AV_CODEC_ID_HEVC else { return nil }
        codec = try Codec(avcodec_find_decoder(AV_CODEC_ID_HEVC), decoding: stream)
        guard let parser = av_parser_init(.init(AV_CODEC_ID_HEVC.rawValue)) else { return nil }
        self.parser = parser
        parser.pointee.flags |= PARSER_FLAG_COMPLETE_FRAMES
    }

    deinit {
        av_parser_close(parser)
    }

    /// Looks at a packet that is about to be decoded.
    func note(_ packet: Packet) {
        guard !isSettled || order != nil else { return }
        let fields = packet.handle.pointee
        var (bytes, count) = (UnsafeMutablePointer<UInt8>?.none, Int32(0))
        withExtendedLifetime(packet) {
            _ = av_parser_parse2(
                parser, codec.handle, &bytes, &count, fields.data, fields.size, 0, 0, 0)
        }
        let structure = parser.pointee.picture_structure
        let isTop = structure == AV_PICTURE_STRUCTURE_TOP_FIELD
        if !isSettled, packet.isKey {
            isSettled = true
            order =
                isTop
                ? .topFirst : structure == AV_PICTURE_STRUCTURE_BOTTOM_FIELD ? .bottomFirst : nil
        }
        if order != nil, fields.pts != HALATION_NO_TIME { tops[fields.pts] = isTop }
    }

    /// The frame that a decoded picture is or completes, if any.
    func frame(from picture: CodecFrame) throws -> CodecFrame? {
        guard let order else { return picture }
        let isTop = tops.removeValue(forKey: picture.handle.pointee.pts)
        guard isTop.map({ $0 != (order == .topFirst) }) ?? (held != nil) else {
            held = picture
            return nil
        }
        guard let first = held.take(), first.size == picture.size, first.pixels == picture.pixels
        else { return nil }
        let size = Size(width: first.size.width, height: first.size.height * 2)
        let frame = try CodecFrame(size: size, pixels: first.pixels)
        try av_frame_copy_props(frame.handle, first.handle).check(.outOfMemory, "make a frame")
        halation_copy_field(first.handle, frame.handle, order == .topFirst ? 0 : 1)
        halation_copy_field(picture.handle, frame.handle, order == .topFirst ? 1 : 0)
        frame.interlace(order)
        return frame
    }

    func reset() {
        (tops, held) = ([:], nil)
    }
}

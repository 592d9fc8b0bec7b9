import CHalationLibav
import Glibc
import HalationCore

/// Finds out whether hardware can do an export, by doing a few frames of it. What a driver says
/// of itself is no proof: some open and then fail, and some write a picture of another size.
struct EncoderTrial {
    let target: VideoTarget
    let settings: EncodingSettings

    /// Enough for one frame of each kind: I, P and B.
    private static let frameCount = 3
    /// A grey that no failure gives by chance.
    private static let luma = 0x60

    /// A fresh encoder, once one like it has passed. A drained one takes no more frames.
    func pass(_ kind: EncoderKind, on device: VAAPIDevice? = nil) throws -> VideoEncoder {
        func pass(with settings: EncodingSettings) throws -> VideoEncoder {
            let tried = try VideoEncoder(
                kind, on: device, for: target, settings: settings, threads: 1)
            try Self.run(tried)
            return try tried.another(threads: 1)
        }
        do {
            return try pass(with: settings)
        } catch let error where device != nil && settings.encoderOptions["rc_mode"] == nil {
            // libavcodec takes the best mode that the driver lists, which may need firmware that
            // is not loaded. These are the plainest.
            var plain = settings
            plain.encoderOptions["rc_mode"] = settings.bitrate == nil ? "CQP" : "CBR"
            guard let encoder = try? pass(with: plain) else { throw error }
            return encoder
        }
    }

    private static func run(_ encoder: VideoEncoder) throws {
        let frame = try FramePool(capacity: 0).makeFrame(encoder.format)
        for (index, plane) in encoder.format.layout.enumerated() {
            fill(
                frame.planes[index], rows: plane.rows, with: index == 0 ? luma : 0x80,
                as: encoder.format.pixels)
        }
        // A failure may show only when the encoder is drained.
        let packets =
            try (0..<frameCount).flatMap { _ in try encoder.encode(frame) } + encoder.finish()
        guard let pictures = try decode(packets, from: encoder.codec) else { return }
        func failure(_ fault: String) -> HalationError {
            HalationError(.encoderUnavailable, "a trial of \(encoder.codec.name) \(fault)")
        }
        guard pictures.count == frameCount else { throw failure("does not decode") }
        for picture in pictures {
            guard picture.size == encoder.format.size else {
                throw failure("came out as \(picture.size), not \(encoder.format.size)")
            }
            guard try isGrey(picture) else { throw failure("came out as another picture") }
        }
    }

    private static func fill(
        _ plane: Frame.Plane, rows: Int, with value: Int, as pixels: PixelFormat
    ) {
        let byteCount = plane.stride * rows
        if pixels.depth > 8 {
            let sample = UInt16(value << (pixels.depth - 8 + pixels.padding))
            plane.base.initializeMemory(as: UInt16.self, repeating: sample, count: byteCount / 2)
        } else {
            memset(plane.base, Int32(value), byteCount)
        }
    }

    /// The pictures that software finds in a stream, or nil if it has no decoder for it.
    private static func decode(_ packets: [Packet], from encoder: Codec) throws -> [CodecFrame]? {
        guard let kind = avcodec_find_decoder(encoder.handle.pointee.codec_id) else { return nil }
        let decoder = try Codec(kind)
        var parameters = avcodec_parameters_alloc()
        defer { avcodec_parameters_free(&parameters) }
        try avcodec_parameters_from_context(allocated(parameters), encoder.handle).check(
            .outOfMemory, "check a trial")
        // The size must come from the stream alone.
        parameters?.pointee.width = 0
        parameters?.pointee.height = 0
        parameters?.pointee.format = AV_PIX_FMT_NONE.rawValue
        try avcodec_parameters_to_context(decoder.handle, parameters).check(
            .outOfMemory, "check a trial")
        try decoder.open(orFailWith: .encoderUnavailable)
        var pictures: [CodecFrame] = []
        for packet in packets + [nil] {
            avcodec_send_packet(decoder.handle, packet?.handle)
            while case let picture = try CodecFrame(),
                avcodec_receive_frame(decoder.handle, picture.handle) >= 0
            {
                pictures.append(picture)
            }
        }
        return pictures
    }

    /// Whether both the first and the last pixel are near the trial's grey.
    private static func isGrey(_ picture: CodecFrame) throws -> Bool {
        guard let pixels = picture.pixels.nearest, picture.pixels.isLaidOut(as: pixels) else {
            return false
        }
        let frame = try picture.shared(
            as: FrameFormat(size: picture.size, pixels: pixels, color: .still))
        return [.zero, picture.size.sides &- 1].allSatisfy { (place: SIMD2<Int>) in
            abs(frame[component: 0, place.x, place.y] >> (pixels.depth - 8) - luma) <= 16
        }
    }
}

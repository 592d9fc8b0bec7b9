/// Feeds some pieces to one encoder, with a key frame at the start of each.
struct ChunkEncoder {
    let encoder: VideoEncoder
    /// Nil unless each piece must stand alone.
    var cutter: SegmentCutter?
    let metrics: JobMetrics

    /// A shorter rest saves less than its finer picture costs.
    private static let shortestHold = 8

    /// Encodes each frame as it is rendered.
    mutating func encode(
        _ pieces: [Piece], from stream: FrameStream, to deliver: (Packet) throws -> Void
    ) throws {
        for piece in pieces {
            var (start, next, light) = (0, try stream.next(), ContentLight?.none)
            while start < piece.frames.count {
                let picture = next
                var end = start + 1
                while end < piece.frames.count {
                    next = try stream.next()
                    guard next === picture else { break }
                    end += 1
                }
                if let own = try ContentLight(of: picture) {
                    light = light?.joined(with: own) ?? own
                    cutter?.lights[piece.frames] = light
                }
                try encode(picture, as: start..<end, of: piece, to: deliver)
                start = end
            }
            metrics.add(light)
        }
        try hand(metrics.timing(\.encode, encoder.finish), to: deliver)
        try cutter?.finish()
    }

    /// A picture that stands until its piece ends is encoded once. After other frames it goes in
    /// twice, so that no B-frame is decoded after it.
    private mutating func encode(
        _ picture: Frame, as frames: Range<Int>, of piece: Piece,
        to deliver: (Packet) throws -> Void
    ) throws {
        let isHeld =
            cutter != nil && encoder.canHold && frames.upperBound == piece.frames.count
            && frames.count >= Self.shortestHold
        let encoded = isHeld ? frames.prefix(frames.lowerBound == 0 ? 1 : 2) : frames
        if isHeld { cutter?.heldCounts[piece.frames] = frames.count - encoded.count }
        for frame in encoded {
            let packets = try metrics.timing(\.encode) { [encoder] in
                try encoder.encode(picture, asKey: frame == 0, isHeld: isHeld)
            }
            try hand(packets, to: deliver)
        }
    }

    private mutating func hand(_ packets: [Packet], to deliver: (Packet) throws -> Void) throws {
        for packet in packets { try (cutter?.take(packet) ?? [packet]).forEach(deliver) }
    }
}

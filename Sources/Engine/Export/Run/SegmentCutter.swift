import HalationPasses

/// Deals an encoder's packets out to its pieces, and makes sure that each piece stands alone.
struct SegmentCutter {
    private var pieces: ArraySlice<Piece>
    private let encoder: VideoEncoder
    private let cache: SegmentCache?
    private let renderer: any Renderer
    /// The encoder's number for the piece's first frame, and which of the piece's have come.
    private var start = 0
    private var seen: Set<Int> = []
    private var writer: SegmentCache.Writer?
    /// The light of each piece whose frames have all gone to the encoder, in a PQ film.
    var lights: [Range<Int>: ContentLight] = [:]
    /// How many frames at the end of each piece the encoder is spared, since they stand still.
    var heldCounts: [Range<Int>: Int] = [:]
    private var held: HeldPicture?
    private let delay: Int
    private let syntax: NALSyntax?

    init(
        _ pieces: [Piece], encoder: VideoEncoder, codec: VideoCodec?, cache: SegmentCache?,
        renderer: any Renderer
    ) {
        (self.pieces, self.encoder, self.cache, self.renderer) = (
            pieces[...], encoder, cache, renderer
        )
        delay = encoder.header.delay
        syntax = NALSyntax(codec, header: encoder.header)
    }

    /// Makes a packet count its frame from its piece's start, and gives it with any that hold it.
    mutating func take(_ packet: Packet) throws -> [Packet] {
        guard let piece = pieces.first, packet.frame >= start else { throw failure }
        packet.frame -= start
        let heldCount = heldCounts[piece.frames] ?? 0
        let count = piece.frames.count - heldCount
        guard packet.frame < count, seen.count - packet.frame <= delay,
            !seen.isEmpty || (packet.frame == 0 && syntax?.isIDR(packet) ?? packet.isKey)
        else { throw failure }
        if seen.isEmpty {
            writer = try piece.entry.flatMap { try cache?.writer(for: $0) }
            if held == nil, encoder.canHold, let syntax {
                held = HeldPicture(from: packet, syntax: syntax)
            }
        }
        guard seen.insert(packet.frame).inserted else { throw failure }
        var packets = [packet]
        if seen.count == count, heldCount > 0 {
            guard let held, packet.frame == count - 1 else { throw failure }
            packets += try held.repeating(packet, count: heldCount)
        }
        for packet in packets { try writer?.add(packet) }
        guard seen.count == count else { return packets }
        try writer?.commit(
            renderedOn: renderer.device, light: lights.removeValue(forKey: piece.frames))
        heldCounts[piece.frames] = nil
        (pieces, start, seen, writer) = (pieces.dropFirst(), start + count, [], nil)
        return packets
    }

    func finish() throws {
        guard pieces.isEmpty else { throw failure }
    }

    private var failure: HalationError {
        encoder.failure(
            "\(encoder.description.name) does not write segments that can be joined. "
                + "Use --no-cache --jobs 1.")
    }
}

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

    /// Makes a packet count its frame from its piece's start.
    mutating func take(_ packet: Packet) throws {
        guard let piece = pieces.first, packet.frame >= start else { throw failure }
        packet.frame -= start
        guard packet.frame < piece.frames.count, seen.count - packet.frame <= delay,
            !seen.isEmpty || (packet.frame == 0 && syntax?.isRefresh(packet) ?? packet.isKey)
        else { throw failure }
        if seen.isEmpty { writer = try piece.entry.flatMap { try cache?.writer(for: $0) } }
        guard seen.insert(packet.frame).inserted else { throw failure }
        try writer?.add(packet)
        guard seen.count == piece.frames.count else { return }
        try writer?.commit(
            renderedOn: renderer.device, light: lights.removeValue(forKey: piece.frames))
        (pieces, start, seen, writer) = (pieces.dropFirst(), start + seen.count, [], nil)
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

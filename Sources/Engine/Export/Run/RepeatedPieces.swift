/// Keeps the packets of pieces that come again, until they have come for the last time.
struct RepeatedPieces {
    /// By each one's first frame: how often it is yet to come again, and its packets.
    private var uses: [Int: Int] = [:]
    private var archives: [Int: [[UInt8]]] = [:]
    /// What does not fit is read from the cache, or else made again.
    private var room = 256 << 20

    init(_ pieces: [Piece]) {
        for original in pieces.compactMap(\.original) { uses[original, default: 0] += 1 }
    }

    mutating func keep(_ packet: Packet, of piece: Piece) {
        let first = piece.frames.lowerBound
        guard uses[first] != nil else { return }
        let archive = packet.archive
        archives[first, default: []].append(archive)
        room -= archive.count
        if room < 0 { forget(first) }
    }

    /// Nil unless a piece repeats one that has been kept.
    mutating func packets(for piece: Piece) throws -> [Packet]? {
        guard let original = piece.original, let kept = archives[original] else { return nil }
        uses[original]? -= 1
        if uses[original] == 0 { forget(original) }
        return try kept.map(Packet.init(archive:))
    }

    private mutating func forget(_ first: Int) {
        uses[first] = nil
        room += archives.removeValue(forKey: first)?.reduce(0) { $0 + $1.count } ?? 0
    }
}

import FoundationEssentials
import HalationCache

/// A segment in the cache: a record for each of its packets, and then one of its notes.
struct SegmentFile {
    /// Damage that was found in one of the segment's inputs, to be told again at each use.
    struct Note: Codable {
        let input: Int
        let message: String
    }

    /// What was learnt while it was rendered.
    struct Notes: Codable {
        let damage: [Note]
        let light: ContentLight?
    }

    private let records: RecordFile

    init(writingTo path: String, name: Digest) throws {
        records = try RecordFile(writingTo: path, seed: name)
    }

    func add(_ packet: Packet) throws {
        try records.write(packet.archive)
    }

    func finish(notes: Notes) throws {
        try records.write(Array(JSONEncoder().encode(notes)))
        try records.flush()
    }

    /// What a file holds, or nil unless that is whole.
    static func read(
        _ url: URL, name: Digest, frameCount: Int
    ) throws -> (packets: [Packet], notes: Notes)? {
        guard let records = try? RecordFile(reading: url, seed: name) else { return nil }
        var packets: [Packet] = []
        while packets.count < frameCount {
            guard let archive = records.read() else { return nil }
            packets.append(try Packet(archive: archive))
        }
        let notes = records.read().flatMap {
            try? JSONDecoder().decode(Notes.self, from: Data($0))
        }
        return notes.map { (packets, $0) }
    }
}

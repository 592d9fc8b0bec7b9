import FoundationEssentials
import Glibc
import HalationCache

/// A segment in the cache: its packets and then its notes, each after its length and a checksum.
/// Each checksum covers all before it and the file's name, so that damage of any kind shows.
final class SegmentFile {
    /// Damage that was found in one of the segment's inputs, to be told again at each use.
    struct Note: Codable {
        let input: Int
        let message: String
    }

    private let stream: UnsafeMutablePointer<FILE>
    private let path: String
    private var checksum: Digest

    private init(path: String, mode: String, name: Digest) throws {
        guard let stream = fopen(path, mode) else { throw Self.failure(at: path) }
        (self.stream, self.path, checksum) = (stream, path, Digest("segment 1", "\(name)"))
    }

    convenience init(writingTo path: String, name: Digest) throws {
        try self.init(path: path, mode: "wxe", name: name)
    }

    deinit {
        fclose(stream)
    }

    func add(_ packet: Packet) throws {
        try write(packet.archive)
    }

    func finish(notes: [Note]) throws {
        try write(Array(JSONEncoder().encode(notes)))
        guard fflush(stream) == 0 else { throw Self.failure(at: path) }
    }

    /// What a file holds, or nil unless that is whole.
    static func read(
        _ url: URL, name: Digest, frameCount: Int
    ) throws -> (packets: [Packet], notes: [Note])? {
        guard let limit = try? InputFile(url).byteCount,
            let file = try? SegmentFile(path: url.path, mode: "re", name: name)
        else { return nil }
        var packets: [Packet] = []
        while packets.count < frameCount {
            guard let archive = file.read(atMost: limit) else { return nil }
            packets.append(try Packet(archive: archive))
        }
        let notes = file.read(atMost: limit).flatMap {
            try? JSONDecoder().decode([Note].self, from: Data($0))
        }
        return notes.map { (packets, $0) }
    }

    private func write(_ record: [UInt8]) throws {
        var (length, checksum) = (record.count, advanceChecksum(over: record))
        guard fwrite(&length, 8, 1, stream) == 1, fwrite(&checksum, 16, 1, stream) == 1,
            fwrite(record, 1, length, stream) == length
        else { throw Self.failure(at: path) }
    }

    private func read(atMost limit: Int) -> [UInt8]? {
        var (length, stated) = (0, checksum)
        guard fread(&length, 8, 1, stream) == 1, fread(&stated, 16, 1, stream) == 1,
            (1...max(limit, 1)).contains(length)
        else { return nil }
        let record = [UInt8](unsafeUninitializedCapacity: length) { bytes, count in
            count = Int(fread(bytes.baseAddress, 1, length, stream))
        }
        return advanceChecksum(over: record) == stated ? record : nil
    }

    private func advanceChecksum(over record: [UInt8]) -> Digest {
        checksum = [checksum, record.withUnsafeBytes(Digest.init)].withUnsafeBytes(Digest.init)
        return checksum
    }

    private static func failure(at path: String) -> HalationError {
        let folder = URL(filePath: path).deletingLastPathComponent().deletingLastPathComponent()
        return HalationError(.writeFailed, doing: "write to the cache", file: folder.path)
    }
}

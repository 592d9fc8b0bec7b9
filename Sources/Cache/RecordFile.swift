import FoundationEssentials
import Glibc
import HalationCore

/// A file of records, each after its length and a checksum. Each checksum covers all before it and
/// a seed, so that damage of any kind shows, and so does a file under the wrong name.
package final class RecordFile {
    private let stream: UnsafeMutablePointer<FILE>
    private let path: String
    private var checksum: Digest
    /// No record is longer than the file.
    private var longest = 0

    private init(path: String, mode: String, seed: Digest) throws {
        guard let stream = fopen(path, mode) else { throw Self.failure(at: path) }
        (self.stream, self.path, checksum) = (stream, path, seed)
    }

    package convenience init(writingTo path: String, seed: Digest) throws {
        try self.init(path: path, mode: "wxe", seed: seed)
    }

    package convenience init(reading url: URL, seed: Digest) throws {
        let byteCount = try InputFile(url).byteCount
        try self.init(path: url.path, mode: "re", seed: seed)
        longest = byteCount
    }

    deinit {
        fclose(stream)
    }

    package func flush() throws {
        guard fflush(stream) == 0 else { throw Self.failure(at: path) }
    }

    package func write(_ record: [UInt8]) throws {
        var (length, checksum) = (record.count, advanceChecksum(over: record))
        guard fwrite(&length, 8, 1, stream) == 1, fwrite(&checksum, 16, 1, stream) == 1,
            fwrite(record, 1, length, stream) == length
        else { throw Self.failure(at: path) }
    }

    /// The next record, or nil unless that is whole.
    package func read() -> [UInt8]? {
        var (length, stated) = (0, checksum)
        guard fread(&length, 8, 1, stream) == 1, fread(&stated, 16, 1, stream) == 1,
            (1...max(longest, 1)).contains(length)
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

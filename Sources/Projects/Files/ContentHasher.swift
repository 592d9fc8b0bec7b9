import FoundationEssentials
import Glibc
import HalationCache

/// Hashes bytes that come in pieces, to one digest wherever the pieces are cut. Libraries name
/// their copies by it, so it must never change.
struct ContentHasher {
    private var chain = ""
    private var pending: [UInt8] = []

    static let blockSize = 1 << 20

    var digest: String { Digest(chain, "\(pending.withUnsafeBytes(Digest.init))").description }

    mutating func add(_ bytes: [UInt8]) {
        var rest = bytes[...]
        while !rest.isEmpty {
            let piece = rest.prefix(Self.blockSize - pending.count)
            rest = rest.dropFirst(piece.count)
            pending += piece
            guard pending.count == Self.blockSize else { return }
            chain = digest
            pending.removeAll(keepingCapacity: true)
        }
    }
}

extension InputFile {
    /// The block that starts at `offset`, which is short at the file's end.
    func block(at offset: Int) throws -> [UInt8] {
        try [UInt8](unsafeUninitializedCapacity: ContentHasher.blockSize) { buffer, count in
            count = pread(descriptor, buffer.baseAddress, ContentHasher.blockSize, offset)
            guard count < 0 else { return }
            count = 0
            throw HalationError(.unreadableFile, doing: "read it", file: url.displayPath)
        }
    }

    /// What tells the file from others without reading all of it: its length, and a hash of its
    /// start, middle and end.
    func fingerprint() throws -> String {
        var hasher = ContentHasher()
        for offset in [0, byteCount / 2, max(byteCount - ContentHasher.blockSize, 0)] {
            hasher.add(try block(at: offset))
        }
        return "\(byteCount)-\(hasher.digest)"
    }

    /// Hands each block to `consume`, and gives the digest of them all.
    func digest(_ consume: ([UInt8]) throws -> Void) throws -> String {
        var (hasher, offset) = (ContentHasher(), 0)
        while case let block = try block(at: offset), !block.isEmpty {
            try consume(block)
            hasher.add(block)
            offset += block.count
        }
        guard offset == byteCount else {
            throw HalationError(
                .unreadableFile, "it changed while it was read. Import it once it is finished.",
                file: url.displayPath)
        }
        return hasher.digest
    }
}

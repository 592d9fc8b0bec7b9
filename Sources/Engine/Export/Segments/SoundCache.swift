import FoundationEssentials
import HalationCache

/// One export's encoded sound in the cache: a record for each packet, and then its levels.
struct SoundCache {
    private let store: FileStore
    private let key: FileStore.Key
    private let inputs: [SegmentKey.Input]

    /// No packet's record is this short.
    private static let endMark: [UInt8] = [0]

    init(for request: ExportRequest, in store: FileStore) throws {
        var inputs: [URL: SegmentKey.Input] = [:]
        let mix = try request.composition.picture.soundDigest { url in
            let input = try inputs[url] ?? SegmentKey.Input(url)
            inputs[url] = input
            return input.state
        }
        let settings: [any CustomStringConvertible] = [
            request.frames, request.container.name, request.audio?.codec.name ?? "",
            request.audio?.bitrate ?? 0, request.settings.loudness ?? 0,
            try RenderFingerprint.build.get(),
        ]
        (self.store, self.inputs) = (store, Array(inputs.values))
        key = FileStore.Key("sounds", Digest(list: [mix] + settings))
    }

    /// Hands over its packets, and gives its levels. It does neither unless all is whole.
    func read(to deliver: (Packet) throws -> Void) throws -> SoundJob.Levels? {
        guard let lease = store.lease(key), try pass(over: lease, to: { _ in }) != nil else {
            return nil
        }
        guard let levels = try pass(over: lease, to: { try deliver(Packet(soundArchive: $0)) })
        else {
            throw HalationError(
                .cacheUnusable, "the sound in the cache has changed while it was read")
        }
        return levels
    }

    private func pass(
        over lease: FileStore.Lease, to take: ([UInt8]) throws -> Void
    ) throws -> SoundJob.Levels? {
        let records = try? RecordFile(reading: lease.url, seed: key.digest)
        while let record = records?.read(), record != Self.endMark { try take(record) }
        return records?.read().flatMap {
            try? JSONDecoder().decode(SoundJob.Levels.self, from: Data($0))
        }
    }

    /// It gives up without a word, since the segments warn of a cache that cannot be written.
    struct Writer {
        fileprivate let cache: SoundCache
        fileprivate let draft: FileStore.Draft
        fileprivate var records: RecordFile?

        mutating func add(_ packet: Packet) {
            if (try? records?.write(packet.soundArchive)) == nil { records = nil }
        }

        func commit(_ levels: SoundJob.Levels) {
            guard let records, cache.inputs.allSatisfy(\.isUnchanged) else { return }
            _ = try? {
                try [SoundCache.endMark, Array(JSONEncoder().encode(levels))].forEach(records.write)
                try records.flush()
                try draft.commit(waitsForDisk: false)
            }()
        }
    }

    func writer() -> Writer? {
        (try? store.draft(key)).map {
            Writer(
                cache: self, draft: $0,
                records: try? RecordFile(writingTo: $0.path, seed: key.digest))
        }
    }
}

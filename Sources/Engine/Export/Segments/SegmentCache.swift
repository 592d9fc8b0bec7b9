import HalationCache

/// Reads and writes one export's segments in the cache.
struct SegmentCache: Sendable {
    /// A segment's place in the cache, whether or not it is there.
    struct Entry: Sendable {
        let key: SegmentKey
        let name: FileStore.Key
        /// Keeps it for this export, if it was there at the start.
        let lease: FileStore.Lease?
    }

    let fingerprint: RenderFingerprint
    private let store: FileStore
    private let settings: Digest
    private let isStrict: Bool
    private let warnings: WarningLog
    /// Where the segments of the film's shards wait for the join.
    private let hold: FileStore.Hold
    private let isShard: Bool
    private let hasWarned = Guarded(false)

    init(
        for request: ExportRequest, in store: FileStore, hold: FileStore.Hold, warnings: WarningLog,
        fingerprint: RenderFingerprint
    ) {
        (self.store, self.warnings, self.fingerprint) = (store, warnings, fingerprint)
        (self.hold, isShard) = (hold, request.settings.shard != nil)
        settings = Digest("\(fingerprint.digest)", request.settings.encoding.pictureIdentity)
        isStrict = request.settings.isStrict
    }

    /// Lets go of what shards have kept, once the film is written.
    func releaseShards() {
        hold.release()
    }

    func entry(for key: SegmentKey) -> Entry {
        let name = FileStore.Key("segments", fingerprint.name(of: key, settings: settings))
        return Entry(key: key, name: name, lease: store.lease(name))
    }

    /// An entry's packets and its light, or nil if it must be rendered again.
    func read(_ entry: Entry, frameCount: Int) throws -> (packets: [Packet], light: ContentLight?)?
    {
        guard let lease = entry.lease,
            let found = try SegmentFile.read(
                lease.url, name: entry.name.digest, frameCount: frameCount)
        else {
            store.remove(entry.name)
            return nil
        }
        // The damage may lie elsewhere in the source, which only decoding tells.
        guard found.notes.damage.isEmpty || !isStrict else { return nil }
        for note in found.notes.damage where entry.key.inputs.indices.contains(note.input) {
            let file = entry.key.inputs[note.input].url.displayPath
            try warnings.add(HalationError(.damagedMedia, note.message, file: file))
        }
        if isShard { try hold.add(lease, as: entry.name) }
        return (found.packets, found.notes.light)
    }

    /// Writes a segment into the cache as its packets come.
    struct Writer {
        fileprivate let cache: SegmentCache
        fileprivate let entry: Entry
        fileprivate var open: (draft: FileStore.Draft, file: SegmentFile)?

        mutating func add(_ packet: Packet) throws {
            if try cache.attempt({ try open?.file.add(packet) }) == nil { open = nil }
        }

        func commit(renderedOn device: DeviceDescription, light: ContentLight?) throws {
            guard let open else { return }
            try cache.attempt {
                try cache.commit(
                    open.file, of: open.draft, as: entry, renderedOn: device, light: light)
            }
        }
    }

    func writer(for entry: Entry) throws -> Writer {
        let open = try attempt {
            let draft = try store.draft(entry.name)
            return (draft, try SegmentFile(writingTo: draft.path, name: entry.name.digest))
        }
        return Writer(cache: self, entry: entry, open: open)
    }

    private func commit(
        _ file: SegmentFile, of draft: FileStore.Draft, as entry: Entry,
        renderedOn device: DeviceDescription, light: ContentLight?
    ) throws {
        if let input = entry.key.inputs.first(where: { !$0.isUnchanged }) {
            throw HalationError(
                .shardFailed, "it has changed during the export", file: input.url.displayPath)
        }
        guard fingerprint.renders(on: device) else {
            throw HalationError(.shardFailed, "another device has taken over the rendering")
        }
        let damage = entry.key.inputs.enumerated().flatMap { index, input in
            warnings.messages(.damagedMedia, about: input.url.displayPath)
                .map { SegmentFile.Note(input: index, message: $0) }
        }
        try file.finish(notes: SegmentFile.Notes(damage: damage, light: light))
        // A disk that machines share may report its failure only once it is waited for.
        let lease = try draft.commit(waitsForDisk: isShard)
        if isShard { try hold.add(lease, as: entry.name) }
    }

    /// The cache is all that a shard writes. Any other export goes on without it.
    @discardableResult
    private func attempt<Value>(_ work: () throws -> Value) throws -> Value? {
        do {
            return try work()
        } catch var error as HalationError where !isShard {
            error.code = .cacheUnusable
            error.message += ", so some segments are not kept for the next export"
            let isFirst = hasWarned.withLock { !exchange(&$0, with: true) }
            if isFirst { try warnings.add(error) }
            return nil
        }
    }
}

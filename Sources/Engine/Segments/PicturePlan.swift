import HalationCache

/// A run of an export's frames that comes from one place.
struct Piece: Sendable {
    /// The film's frames that it takes.
    let frames: Range<Int>
    var copy: CopiedRun?
    var entry: SegmentCache.Entry?

    var isCached: Bool { entry?.lease != nil }
    var needsRendering: Bool { copy == nil && !isCached }
}

/// Where each frame of an export's picture comes from: the encoder, the cache or a source.
struct PicturePlan: Sendable {
    /// The export, with `auto` as the film's first shard took it.
    let export: Export
    let encoder: VideoEncoder
    /// In the film's order. A shard has only those that it makes.
    private(set) var pieces: [Piece] = []
    private(set) var cache: SegmentCache?
    /// How many pieces are encoded at once.
    private(set) var jobs = 1
    /// Whether shards made all of it, with tools that have not been opened here. The encoder then
    /// only describes the stream.
    private(set) var isBorrowed = false
    /// Where the film's shards meet.
    private(set) var hold: FileStore.Hold?

    /// Whether one encoder's packets go to the output as they come.
    var isOnePiece: Bool { cache == nil && jobs == 1 && pieces.allSatisfy { $0.copy == nil } }

    var header: StreamHeader {
        var header = cache?.tools.header ?? encoder.header
        for copy in pieces.compactMap(\.copy) {
            (header.delay, header.isChanging) = (max(header.delay, copy.delay), true)
        }
        return header
    }

    /// Nil for an export of sound alone. After a `fault` of the hardware, it is for software.
    /// Unless it `borrows`, it opens tools of its own. Only if it `commits` does a shard record
    /// them.
    static func make(
        for export: Export, after fault: String? = nil, borrows: Bool = true, commits: Bool = true,
        in group: ThreadGroup
    ) throws -> PicturePlan? {
        guard let codec = export.videoCodec else { return nil }
        var planner = try Planner(export: export, codec: codec, group: group)
        guard let hold = planner.hold, fault == nil else {
            return try planner.plan(export, encoder: export.makeVideoEncoder(codec, after: fault))
        }
        return try export.settings.shard == nil
            ? planner.planJoin(at: hold, borrows: borrows)
            : planner.planShard(at: hold, commits: commits)
    }

    private struct Planner {
        let export: Export
        let codec: VideoCodec
        let group: ThreadGroup
        /// Nil unless the export uses the cache.
        var hold: FileStore.Hold?
        private var keys: SegmentKeys
        private var known: [Range<Int>: SegmentKey] = [:]
        private var copies: [CopiedRun]?

        init(export: Export, codec: VideoCodec, group: ThreadGroup) throws {
            (self.export, self.codec, self.group) = (export, codec, group)
            keys = SegmentKeys(export.composition)
            guard export.usesCache else { return }
            let pictures = try export.segments.map { try key(of: $0).picture }
            let settings = export.settings
            let film = [export.container.name, codec.name, settings.encoding.pictureIdentity]
            hold = export.workshop.store.hold(Digest(list: film + [settings.isSmart] + pictures))
        }

        /// A plain export takes what shards have made, and makes the rest as they did if it can.
        mutating func planJoin(at hold: FileStore.Hold, borrows: Bool) throws -> PicturePlan {
            if let first = hold.toolchain,
                first.satisfies(export.workshop.settings, export.settings.encoding)
            {
                var software = export
                software.settings.encoding.encoder = .software
                if borrows, let encoder = try? software.makeVideoEncoder(codec),
                    case let plan = try plan(export, encoder: encoder, borrowing: first),
                    !plan.pieces.contains(where: \.needsRendering)
                {
                    return plan
                }
                if let plan = try? plan(following: first) { return plan }
            }
            return try plan(export, encoder: export.makeVideoEncoder(codec))
        }

        mutating func planShard(at hold: FileStore.Hold, commits: Bool) throws -> PicturePlan {
            if let first = hold.toolchain { return try plan(following: first) }
            let own = try plan(export, encoder: export.makeVideoEncoder(codec))
            guard commits, let tools = own.cache?.tools, case let first = try hold.agree(on: tools),
                first != tools
            else { return own }
            return try plan(following: first)
        }

        private mutating func plan(following first: Toolchain) throws -> PicturePlan {
            func refusal(_ cause: String) -> HalationError {
                HalationError(
                    .shardFailed,
                    "\(cause)\nRun all shards on like machines, or start over with `halation "
                        + "cache clear`."
                )
            }
            var (export, engine) = (export, export.workshop.settings)
            first.narrowing(&engine, &export.settings.encoding)
            export.workshop = try export.workshop.changed(to: engine)
            let encoder: VideoEncoder
            do {
                encoder = try export.makeVideoEncoder(codec)
            } catch let error as HalationError {
                let name = first.encoderDescription.name
                throw refusal("this film's first shard used \(name), but here \(error.message)")
            }
            let plan = try plan(export, encoder: encoder)
            guard let (theirs, own) = plan.cache.flatMap({ first.difference(from: $0.tools) })
            else { return plan }
            throw refusal("this film's first shard used \(theirs), and this one has \(own)")
        }

        mutating func plan(
            _ export: Export, encoder: VideoEncoder, borrowing borrowed: Toolchain? = nil
        ) throws -> PicturePlan {
            if export.settings.isSmart, copies == nil {
                copies = try CopyPlanner(export: export, codec: codec, format: encoder.format)
                    .runs(in: group)
            }
            let encoded = Self.remainder(of: export.segments, without: copies ?? [])
            var plan = PicturePlan(export: export, encoder: encoder, isBorrowed: borrowed != nil)
            plan.pieces = (export.settings.shard?.share(of: encoded) ?? encoded).map {
                Piece(frames: $0)
            }
            if let hold {
                let hasText = known.values.contains(where: \.hasText)
                let tools =
                    try borrowed ?? Toolchain(encoder, workshop: export.workshop, hasText: hasText)
                let cache = SegmentCache(for: export, tools: tools, hold: hold)
                plan.pieces = try plan.pieces.map {
                    Piece(frames: $0.frames, entry: cache.entry(for: try key(of: $0.frames)))
                }
                (plan.cache, plan.hold) = (cache, hold)
            }
            if export.settings.shard == nil {
                plan.pieces += (copies ?? []).map { Piece(frames: $0.frames, copy: $0) }
                plan.pieces.sort { $0.frames.lowerBound < $1.frames.lowerBound }
            }
            plan.jobs = export.jobCount(for: encoder, pieces: plan.pieces.filter(\.needsRendering))
            return plan
        }

        private mutating func key(of frames: Range<Int>) throws -> SegmentKey {
            try group.checkCancellation()
            let key = try known[frames] ?? keys.key(of: frames)
            known[frames] = key
            return key
        }

        /// The parts of the segments that no run covers. Both are in order.
        private static func remainder(
            of segments: [Range<Int>], without runs: [CopiedRun]
        ) -> [Range<Int>] {
            var (parts, runs) = ([Range<Int>](), runs.map(\.frames)[...])
            for var rest in segments {
                while let run = runs.first, run.lowerBound < rest.upperBound {
                    let covered = run.clamped(to: rest)
                    parts.append(rest.lowerBound..<covered.lowerBound)
                    rest = covered.upperBound..<rest.upperBound
                    if run.upperBound > rest.upperBound { break }
                    runs.removeFirst()
                }
                parts.append(rest)
            }
            return parts.filter { !$0.isEmpty }
        }
    }
}

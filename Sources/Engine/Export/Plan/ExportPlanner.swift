import HalationCache

/// Makes the plan for a request on this machine.
struct ExportPlanner {
    typealias Outcome = (plan: ExportPlan, tools: PictureTools?)

    private(set) var request: ExportRequest
    private let extras: FilmExtras
    private let resources: EngineResources
    private let warnings: WarningLog
    private let group: ThreadGroup
    private var keys: SegmentKeys
    private var copies: [CopiedRun]?
    /// Where the film's shards meet. Nil unless the export uses the cache.
    private var hold: FileStore.Hold?
    /// How many films are encoded side by side, this one included.
    var outputCount = 1

    init(
        _ rendition: Rendition, resources: EngineResources, warnings: WarningLog,
        group: ThreadGroup
    ) throws {
        let request = try ExportRequest(
            rendition, hasCache: resources.settings.cacheFolder != nil, warnings: warnings)
        (self.request, self.resources, self.warnings, self.group) = (
            request, resources, warnings, group
        )
        extras = try FilmExtras(for: request, warnings: warnings, group: group)
        keys = SegmentKeys(request.composition, group: group)
        guard request.usesCache, let codec = request.videoCodec else { return }
        let pictures = try request.segments.map { try keys.key(of: $0).picture }
        let settings = request.settings
        let film = [request.container.name, codec.name, settings.encoding.pictureIdentity]
        hold = resources.store.hold(Digest(list: film + [settings.isSmart] + pictures))
    }

    /// Only if it `commits` does a shard record its tools for the others.
    mutating func plan(after setback: Setback? = nil, commits: Bool) throws -> Outcome {
        if case .sizeMissed(let budget) = setback { try request.keep(to: budget) }
        guard let codec = request.videoCodec else {
            return (ExportPlan(request: request, extras: extras), nil)
        }
        let encoders = EncoderOpener(request: request, codec: codec, warnings: warnings)
        if case .hardwareFailed(let fault) = setback {
            return try plan(
                with: encoders.open(on: resources, after: fault), on: resources)
        }
        if request.settings.shard != nil { return try planShard(encoders, commits: commits) }
        // A plain export takes what shards have made, and makes the rest as they did if it can.
        if let first = hold?.fingerprint,
            first.satisfies(resources.settings, request.settings.encoding)
        {
            if setback == nil,
                let encoder = try? encoders.open(on: resources, as: .software),
                case let outcome = try plan(with: encoder, on: resources, borrowing: first),
                outcome.plan.picture?.pieces.contains(where: \.needsRendering) == false
            {
                return outcome
            }
            if let outcome = try? plan(following: first, encoders) { return outcome }
        }
        return try plan(with: encoders.open(on: resources), on: resources)
    }

    private mutating func planShard(_ encoders: EncoderOpener, commits: Bool) throws -> Outcome {
        if let first = hold?.fingerprint { return try plan(following: first, encoders) }
        let own = try plan(with: encoders.open(on: resources), on: resources)
        guard commits, let fingerprint = own.tools?.cache?.fingerprint,
            let first = try hold?.agree(on: fingerprint), first != fingerprint
        else { return own }
        return try plan(following: first, encoders)
    }

    private mutating func plan(
        following first: RenderFingerprint, _ encoders: EncoderOpener
    ) throws -> Outcome {
        func refusal(_ cause: String) -> HalationError {
            HalationError(
                .shardFailed,
                "this film's first shard used \(cause)\nRun all shards on like machines, or start "
                    + "over with `halation cache clear`.")
        }
        var (machine, choice) = (resources.settings, request.settings.encoding.encoder)
        first.narrowing(&machine, &choice)
        let narrowed = try resources.changed(to: machine)
        let encoder: VideoEncoder
        do {
            encoder = try encoders.open(on: narrowed, as: choice)
        } catch let error as HalationError {
            throw refusal("\(first.encoderDescription.name), but here \(error.message)")
        }
        let outcome = try plan(with: encoder, on: narrowed)
        guard
            let (theirs, own) = outcome.tools?.cache.flatMap({
                first.difference(from: $0.fingerprint)
            })
        else { return outcome }
        throw refusal("\(theirs), and this one has \(own)")
    }

    private mutating func plan(
        with encoder: VideoEncoder, on resources: EngineResources,
        borrowing borrowed: RenderFingerprint? = nil
    ) throws -> Outcome {
        let cache = try hold.map { hold in
            SegmentCache(
                for: request, in: resources.store, hold: hold, warnings: warnings,
                fingerprint: try borrowed
                    ?? RenderFingerprint(encoder, resources: resources, hasText: keys.hasText))
        }
        var pieces = try pieces(in: encoder.format, cache: cache)
        let maySplice = request.obstacleToSegments == nil && (cache != nil || encoder.isKnownToJoin)
        if maySplice { try markRepeats(in: &pieces) }
        let savesWork = maySplice && (encoder.canHold || pieces.contains { $0.original != nil })
        var header = cache?.fingerprint.header ?? encoder.header
        for copy in pieces.compactMap(\.copy) {
            (header.delay, header.isChanging) = (max(header.delay, copy.delay), true)
        }
        if header.isChanging, !header.bytes.isEmpty {
            header.declared = NALSyntax(request.videoCodec, header: header)?
                .header(covering: pieces.compactMap(\.copy).flatMap(\.parameterSets))
        }
        let jobs = try jobCount(for: pieces.filter(\.needsRendering), encoder: encoder)
        let picture = PicturePlan(
            pieces: pieces, format: encoder.format, header: header,
            device: try borrowed?.device ?? resources.renderer().device,
            encoder: borrowed?.encoderDescription ?? encoder.description, jobs: jobs,
            isSpliced: cache != nil || jobs > 1 || header.isChanging || savesWork,
            isBorrowed: borrowed != nil)
        return (
            ExportPlan(request: request, extras: extras, picture: picture),
            PictureTools(resources: resources, encoder: encoder, cache: cache)
        )
    }

    private mutating func pieces(in format: FrameFormat, cache: SegmentCache?) throws -> [Piece] {
        if request.settings.isSmart, copies == nil {
            copies = try CopyPlanner(request: request, format: format, warnings: warnings).runs(
                in: group)
        }
        let shard = request.settings.shard
        let encoded = Self.remainder(of: request.segments, without: copies ?? [])
        let own = try (shard?.share(of: encoded) ?? encoded).map { frames in
            Piece(frames: frames, entry: try cache.map { $0.entry(for: try keys.key(of: frames)) })
        }
        guard shard == nil else { return own }
        return (own + (copies ?? []).map { Piece(frames: $0.frames, copy: $0) })
            .sorted { $0.frames.lowerBound < $1.frames.lowerBound }
    }

    private mutating func markRepeats(in pieces: inout [Piece]) throws {
        var firsts: [Digest: Int] = [:]
        for index in pieces.indices where pieces[index].needsRendering {
            let frames = pieces[index].frames
            let key = try pieces[index].entry?.key.picture ?? keys.transientKey(of: frames)
            pieces[index].original = firsts[key]
            firsts[key] = firsts[key] ?? frames.lowerBound
        }
    }

    /// How many of some pieces to encode at once. It refuses them if even one is too many.
    private func jobCount(for pieces: [Piece], encoder: VideoEncoder) throws -> Int {
        let machine = resources.settings
        var memory = MemoryCheck(request.composition, settings: machine)
        let decoded = try memory.bytes(for: pieces.map(\.frames), in: group)
        guard request.obstacleToSegments == nil else { return 1 }
        // One software encoder keeps about eight cores full, and half as many with small frames.
        // A device is kept full by two.
        let cores = encoder.format.size.shorterSide > 720 ? 8 : 4
        let wanted = encoder.isHardware ? min(machine.threads / 2, 2) : machine.threads / cores
        // An encoder holds about a hundred frames.
        let usual =
            min(wanted, machine.memory / (100 * encoder.format.byteCount + decoded)) / outputCount
        let most = min(machine.memory / max(decoded, 1), pieces.count, 256)
        return max(min(request.settings.jobs ?? usual, most), 1)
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

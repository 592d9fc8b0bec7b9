/// How many of an export's frames have come from each place.
struct FrameCounts {
    var rendered = 0
    var cached = 0
    var copied = 0

    var total: Int { rendered + cached + copied }
}

/// Makes one stream of an export's pieces, with steady timestamps.
struct Joiner {
    /// A segment that only its shard could make again has turned out to be damaged.
    struct BorrowedSegmentLost: Error {}

    private let plan: PicturePlan
    private let fps: Rational
    private let jobs: EncodingJobs
    private let cache: SegmentCache?
    private let metrics: JobMetrics
    private let group: ThreadGroup
    /// Set where encoded packets mix with copied ones, and so must bring their parameter sets.
    private let syntax: NALSyntax?
    private let numbering: IDRNumbering?

    init(
        _ plan: PicturePlan, of request: ExportRequest, jobs: EncodingJobs, cache: SegmentCache?,
        metrics: JobMetrics, group: ThreadGroup
    ) {
        (self.plan, self.jobs, self.cache) = (plan, jobs, cache)
        (self.metrics, self.group) = (metrics, group)
        fps = request.composition.fps
        syntax = plan.header.isChanging ? NALSyntax(request.videoCodec, header: plan.header) : nil
        numbering = IDRNumbering(request.videoCodec, header: plan.header)
    }

    /// Hands over each packet in order, and after it the count of frames that are done.
    func run(write: (Packet) throws -> Void, progress: (FrameCounts) throws -> Void) throws {
        var counts = FrameCounts()
        guard plan.isSpliced else {
            // Its packets keep their own times, and need not be one for each frame.
            let total = plan.pieces.frameCount
            while let packet = try jobs.next() {
                try write(packet)
                counts.rendered = min(counts.rendered + 1, total)
                try progress(counts)
            }
            if counts.rendered < total { try progress(FrameCounts(rendered: total)) }
            return
        }
        var (numbering, repeats) = (numbering, RepeatedPieces(plan.pieces))
        for piece in plan.pieces {
            let offset = counts.total
            try packets(of: piece, kept: repeats.packets(for: piece)) { packet, count in
                try group.checkCancellation()
                repeats.keep(packet, of: piece)
                var packet = try (piece.copy == nil ? syntax : nil)?.selfContained(packet) ?? packet
                packet = try numbering?.next(packet) ?? packet
                // A short piece reorders less than a long one, but the film must have one delay.
                packet.place(offset: offset, decodedAt: counts.total - plan.header.delay, fps: fps)
                counts[keyPath: count] += 1
                try write(packet)
                var done = counts
                if plan.jobs > 1 { done.rendered = jobs.frameCount }
                try progress(done)
            }
        }
    }

    /// Hands over a piece's packets, each with the count that it adds to.
    private func packets(
        of piece: Piece, kept: [Packet]?,
        to take: (Packet, WritableKeyPath<FrameCounts, Int>) throws -> Void
    ) throws {
        if let copy = piece.copy {
            try copy.read { try take($0, \.copied) }
        } else if let kept {
            for packet in kept { try take(packet, \.cached) }
        } else if piece.needsRendering {
            for _ in piece.frames {
                guard let packet = try jobs.next() else { throw CancellationError() }
                try take(packet, \.rendered)
            }
        } else if let cache, let entry = piece.entry,
            let stored = try cache.read(
                piece.isCached ? entry : cache.entry(for: entry.key), frameCount: piece.frames.count
            )
        {
            metrics.add(stored.light)
            for packet in stored.packets { try take(packet, \.cached) }
        } else if plan.isBorrowed {
            throw BorrowedSegmentLost()
        } else {
            try jobs.encodeNow(piece) { try take($0, \.rendered) }
        }
    }
}

import Synchronization

/// Renders and encodes the pieces that an export lacks, several at once, and keeps them in the
/// cache.
///
/// A job takes a chunk of pieces, and one encoder does all of it. Packets reach the joiner through
/// memory, so a cache that fails holds nothing up, and jobs run only a few chunks ahead.
final class EncodingJobs: Sendable {
    private typealias Delivery = BoundedQueue<Packet>

    private let plan: PicturePlan
    private let request: ExportRequest
    private let tools: PictureTools
    /// With one job's part of the threads and the memory.
    private let resources: EngineResources
    private let metrics: JobMetrics
    private let group: ThreadGroup
    private let sessions: EncoderSessions
    private let deliveries: BoundedQueue<Delivery>
    private let current = Guarded<Delivery?>(nil)
    private let encodedCount = Atomic(0)

    init(
        _ plan: PicturePlan, of request: ExportRequest, tools: PictureTools, metrics: JobMetrics,
        group: ThreadGroup
    ) throws {
        (self.plan, self.request, self.tools) = (plan, request, tools)
        (self.metrics, self.group) = (metrics, group)
        sessions = EncoderSessions(first: tools.encoder, warnings: metrics.warnings)
        var settings = tools.resources.settings
        settings.threads = settings.threads.dividedRoundingUp(by: plan.jobs)
        settings.memory /= plan.jobs
        resources = try plan.jobs > 1 ? tools.resources.changed(to: settings) : tools.resources
        deliveries = group.makeQueue(capacity: 2 * plan.jobs)
    }

    /// How many frames have been encoded, whether or not the joiner has come to them.
    var frameCount: Int { encodedCount.load(ordering: .relaxed) }

    /// With `reading`, a single job reads its sources together with other exports.
    func start(reading: SharedReading.Member?) throws {
        let pieces = Array(chunks.joined())
        let shared = try reading.flatMap { member in
            try plan.jobs == 1 && !tools.encoder.needsPalette && !pieces.isEmpty
                ? stream(of: pieces, start: member.join) : nil
        }
        reading?.leave()
        if self.chunks.isEmpty || !usesOwnEncoder { sessions.close(tools.encoder) }
        let chunks = Guarded(Array(chunks.enumerated())[...])
        for _ in 0..<plan.jobs {
            group.spawn("encode") { [self] in
                try withPipeline { try work(through: chunks, from: $0, or: shared) }
            }
        }
    }

    /// The next packet of the missing pieces, or nil after the last. If they are spliced, it counts
    /// its frame from its piece's start.
    func next() throws -> Packet? {
        try current.withLock { delivery in
            repeat {
                if let packet = try delivery?.pop() { return packet }
                delivery = try deliveries.pop()
            } while delivery != nil
            return nil
        }
    }

    /// Encodes a piece that was not planned for, on this thread.
    func encodeNow(_ piece: Piece, to deliver: (Packet) throws -> Void) throws {
        try withPipeline { try encode([piece], with: nil, from: $0, to: deliver) }
    }

    private func withPipeline(_ work: (FramePipeline) throws -> Void) throws {
        let pipeline = FramePipeline(for: .export, resources: resources, metrics: metrics)
        defer { pipeline.close() }
        do {
            try work(pipeline)
        } catch {
            // Closing cancels the threads that use it, and this cause must come before theirs.
            group.fail(with: error)
            throw error
        }
    }

    private func work(
        through chunks: Guarded<ArraySlice<(offset: Int, element: [Piece])>>,
        from pipeline: FramePipeline, or shared: FrameStream?
    ) throws {
        // Packets that are not spliced may be whole frames, uncompressed.
        let capacity = plan.isSpliced ? Segment.longestFrameCount(at: request.composition.fps) : 1
        while true {
            let delivery: Delivery = group.makeQueue(capacity: capacity)
            let taken = try chunks.withLock { chunks in
                try chunks.isEmpty ? deliveries.finish() : deliveries.push(delivery)
                return chunks.popFirst()
            }
            guard let (index, chunk) = taken else { return }
            let isOwn = index == 0 && usesOwnEncoder
            try encode(
                chunk, with: isOwn ? tools.encoder : nil, from: pipeline, or: shared,
                to: delivery.push)
            delivery.finish()
        }
    }

    /// Whether the first chunk goes to the plan's own encoder, which has all the threads.
    private var usesOwnEncoder: Bool { plan.jobs == 1 || tools.encoder.isHardware }

    /// One job keeps one encoder throughout, since each fresh one starts and ends with idle cores.
    /// Several fill those gaps for each other, and take a segment's length at a time.
    private var chunks: [[Piece]] {
        guard plan.isSpliced else { return [plan.pieces] }
        let missing = plan.pieces.filter(\.needsRendering)
        let longest = Segment.longestFrameCount(at: request.composition.fps)
        let limit =
            plan.jobs == 1 ? missing.frameCount : min(longest, missing.frameCount / plan.jobs)
        var (chunks, room) = ([[Piece]](), 0)
        for piece in missing {
            if piece.frames.count > room || !tools.encoder.spansSegments {
                chunks.append([])
                room = limit
            }
            chunks[chunks.count - 1].append(piece)
            room -= piece.frames.count
        }
        return chunks
    }

    /// Encodes with a fresh encoder unless one is given, from a stream of its own unless one is.
    private func encode(
        _ pieces: [Piece], with encoder: VideoEncoder?, from pipeline: FramePipeline,
        or shared: FrameStream? = nil, to deliver: (Packet) throws -> Void
    ) throws {
        let encoder = try encoder ?? sessions.open(threads: resources.settings.threads, in: group)
        defer { sessions.close(encoder) }
        func render() throws -> FrameStream {
            try stream(of: pieces) { feed in
                group.spawn("plan") { FrameFeed.run([feed], from: pipeline) }
            }
        }
        // Rendering the film once more costs no memory, as keeping it would.
        if encoder.needsPalette {
            try encoder.choosePalette(frameCount: pieces.frameCount, next: render().next)
        }
        var chunk = ChunkEncoder(encoder: encoder, metrics: metrics)
        if plan.isSpliced {
            chunk.cutter = SegmentCutter(
                pieces, encoder: encoder, codec: request.videoCodec, cache: tools.cache,
                renderer: try resources.renderer())
        }
        try chunk.encode(pieces, from: shared ?? render()) { packet in
            encodedCount.add(1, ordering: .relaxed)
            try deliver(packet)
        }
    }

    private func stream(of pieces: [Piece], start: (FrameFeed) -> Void) throws -> FrameStream {
        FrameStream(
            request.composition, runs: pieces.map(\.frames), format: plan.format,
            renderer: try resources.renderer(), exchange: tools.encoder.exchange, metrics: metrics,
            group: group, start: start)
    }
}

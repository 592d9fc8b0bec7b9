/// Renders and encodes the pieces that an export lacks, several at once, and keeps them in the
/// cache.
///
/// A job takes a batch of pieces, and one encoder does all of it. Packets reach the joiner through
/// memory, so a cache that fails holds nothing up, and jobs run only a few batches ahead.
final class EncodingJobs: Sendable {
    private typealias Delivery = BoundedQueue<Packet>

    /// How many frames have been encoded, whether or not the joiner has come to them.
    let frameCount = Guarded(0)
    private let plan: PicturePlan
    /// Each job's share of the machine.
    private let workshop: Workshop
    private let group: ThreadGroup
    private let deliveries: BoundedQueue<Delivery>
    private let current = Guarded<Delivery?>(nil)

    init(_ plan: PicturePlan, in group: ThreadGroup) throws {
        (self.plan, self.group) = (plan, group)
        var share = plan.export.workshop.settings
        share.threads = share.threads.dividedRoundingUp(by: plan.jobs)
        share.memory /= plan.jobs
        workshop =
            try plan.jobs > 1 ? plan.export.workshop.changed(to: share) : plan.export.workshop
        deliveries = group.makeQueue(capacity: 2 * plan.jobs)
    }

    func start() {
        let batches = Guarded(Array(batches.enumerated())[...])
        let capacity = Segment.longestFrameCount(at: plan.export.composition.fps)
        for _ in 0..<plan.jobs {
            group.spawn("encode") { [self] in
                while true {
                    let delivery: Delivery = group.makeQueue(capacity: capacity)
                    let taken = try batches.withLock { batches in
                        if !batches.isEmpty { try deliveries.push(delivery) }
                        return batches.popFirst()
                    }
                    guard let (index, batch) = taken else { return }
                    // The plan's own encoder has all the threads.
                    let isOwn = index == 0 && (plan.jobs == 1 || plan.encoder.isHardware)
                    try encode(batch, with: isOwn ? plan.encoder : nil, to: delivery.push)
                    delivery.finish()
                }
            }
        }
    }

    /// The next packet of the missing pieces, which counts its frame from its piece's start.
    func next() throws -> Packet {
        try current.withLock { delivery in
            while true {
                if let packet = try delivery?.pop() { return packet }
                delivery = try deliveries.pop()
            }
        }
    }

    /// One job keeps one encoder throughout, since each fresh one starts and ends with idle cores.
    /// Several fill those gaps for each other, and take a segment's length at a time.
    private var batches: [[Piece]] {
        let missing = plan.pieces.filter(\.needsRendering)
        let total = missing.reduce(0) { $0 + $1.frames.count }
        let longest = Segment.longestFrameCount(at: plan.export.composition.fps)
        let limit = plan.jobs == 1 ? total : min(longest, total / plan.jobs)
        var (batches, room) = ([[Piece]](), 0)
        for piece in missing {
            if piece.frames.count > room || !plan.encoder.spansSegments {
                batches.append([])
                room = limit
            }
            batches[batches.count - 1].append(piece)
            room -= piece.frames.count
        }
        return batches
    }

    /// Encodes pieces on this thread, with a fresh encoder unless one is given.
    func encode(
        _ pieces: [Piece], with encoder: VideoEncoder? = nil, to deliver: (Packet) throws -> Void
    ) throws {
        let encoder = try encoder ?? plan.encoder.another(threads: workshop.settings.threads)
        var cutter = SegmentCutter(pieces, encoder: encoder, plan: plan)
        try plan.export.encode(pieces.map(\.frames), with: encoder, on: workshop, in: group) {
            for packet in $0 {
                try cutter.take(packet)
                frameCount.withLock { $0 += 1 }
                try deliver(packet)
            }
        }
        try cutter.finish()
    }
}

extension Export {
    /// How many of some pieces to encode at once.
    func jobCount(for encoder: VideoEncoder, pieces: [Piece]) -> Int {
        guard obstacleToSegments == nil else { return 1 }
        let machine = workshop.settings
        // One software encoder keeps about eight cores full, and half as many with small frames.
        // A device is kept full by two.
        let cores = encoder.format.size.shorterSide > 720 ? 8 : 4
        let wanted = encoder.isHardware ? min(machine.threads / 2, 2) : machine.threads / cores
        guard let jobs = settings.jobs ?? (wanted > 1 ? nil : 1) else {
            // An encoder holds about a hundred frames, and a decoder about thirty.
            let decoded = composition.segments.map { segment in
                (segment.clips + segment.layers).reduce(0) {
                    $0 + (composition.clips[$1].source?.info.video?.format.byteCount ?? 0)
                }
            }
            let bytes = 100 * encoder.format.byteCount + 30 * (decoded.max() ?? 0)
            return max(min(wanted, machine.memory / bytes, pieces.count), 1)
        }
        return max(min(jobs, pieces.count, 256), 1)
    }
}

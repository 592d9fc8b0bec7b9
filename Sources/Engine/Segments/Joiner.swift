/// How many of an export's frames have come from each place.
struct Tally {
    var rendered = 0
    var cached = 0
    var copied = 0

    var total: Int { rendered + cached + copied }
}

/// Makes one stream of an export's pieces, with steady timestamps.
struct Joiner {
    private let plan: PicturePlan
    private let group: ThreadGroup
    private let jobs: EncodingJobs
    private let header: StreamHeader
    /// Set where encoded packets mix with copied ones, and so must bring their parameter sets.
    private let syntax: NALSyntax?
    private var tally = Tally()

    init(_ plan: PicturePlan, in group: ThreadGroup) throws {
        (self.plan, self.group, header) = (plan, group, plan.header)
        jobs = try EncodingJobs(plan, in: group)
        syntax = header.isChanging ? NALSyntax(plan.export.videoCodec, header: header) : nil
    }

    /// Hands over each packet in order, with the count of frames that are done.
    mutating func run(_ write: (Packet, Tally) throws -> Void) throws {
        jobs.start()
        for piece in plan.pieces {
            let offset = tally.total
            let (jobs, plan) = (jobs, plan)
            func add(_ packet: Packet, to count: WritableKeyPath<Tally, Int>) throws {
                try group.checkCancellation()
                let packet = try (piece.copy == nil ? syntax : nil)?.selfContained(packet) ?? packet
                // A short piece reorders less than a long one, but the film must have one delay.
                packet.place(
                    offset: offset, decodedAt: tally.total - header.delay,
                    fps: plan.export.composition.fps)
                tally[keyPath: count] += 1
                var done = tally
                if plan.jobs > 1 { done.rendered = jobs.frameCount.current }
                try write(packet, done)
            }
            if let copy = piece.copy {
                try copy.read { try add($0, to: \.copied) }
            } else if piece.needsRendering {
                for _ in piece.frames { try add(jobs.next(), to: \.rendered) }
            } else if let packets = try cachedPackets(of: piece) {
                for packet in packets { try add(packet, to: \.cached) }
            } else {
                try jobs.encode([piece]) { try add($0, to: \.rendered) }
            }
        }
    }

    private func cachedPackets(of piece: Piece) throws -> [Packet]? {
        let packets = try piece.entry.flatMap {
            try plan.cache?.read($0, frameCount: piece.frames.count)
        }
        if packets == nil, plan.isBorrowed { throw Export.Restart(fault: nil) }
        return packets
    }
}

extension Export {
    /// The export must be planned again: the hardware that `auto` chose has this fault, or with
    /// none, a shard's segment cannot be used. Nothing of its work is beyond recall.
    struct Restart: Error {
        let fault: String?
    }

    /// Does the export on this thread and on those of `group`, and returns once they have all
    /// ended.
    func run(in group: ThreadGroup, progress: (ExportProgress) -> Void) throws -> ExportReport {
        // By then the export has let go of its segments.
        defer { if usesCache { workshop.store.trim() } }
        var (fault, borrows) = (String?.none, true)
        while true {
            let plan = try PicturePlan.make(for: self, after: fault, borrows: borrows, in: group)
            do {
                return try attempt(plan, in: group, progress: progress)
            } catch let restart as Restart {
                // Two encoders' streams do not join, so the whole film is done again.
                (fault, borrows) = (restart.fault, false)
            }
        }
    }

    private func attempt(
        _ plan: PicturePlan?, in parent: ThreadGroup, progress: (ExportProgress) -> Void
    ) throws -> ExportReport {
        let audio = try audioCodec.map { try AudioEncoder($0, container: container) }
        var (base, tally) = (try report(of: plan), Tally())
        progress(ExportProgress(frame: 0, report: base))
        let writer = try settings.shard == nil ? FilmWriter(self, picture: plan, audio: audio) : nil
        do {
            try parent.nested { group in
                if let encoder = plan?.encoder, encoder.needsPalette {
                    try choosePalette(for: encoder, in: group)
                }
                let sound = audio.map { SoundTrack.start(for: self, encoder: $0, in: group) }
                try write(plan, sound: sound, with: writer, in: group) {
                    tally = $1
                    try update(&base, of: plan, to: tally)
                    progress(ExportProgress(frame: $0, report: base))
                }
            }
        } catch var error as HalationError
            where plan?.encoder.hasHardwareFailed == true && settings.encoding.encoder == .auto
        {
            guard let writer else { throw error }
            if writer.canStartOver { throw Restart(fault: error.message) }
            error.message += "\nA pipe cannot start over in software. Use --encoder software."
            throw error
        }
        try parent.join()
        try writer?.finish()
        if writer != nil { plan?.hold?.release() }
        try update(&base, of: plan, to: tally)
        base.status = .done
        progress(ExportProgress(frame: base.frames, report: base))
        return base
    }

    /// Renders the film once ahead of its encoding, which costs no memory as keeping it would.
    private func choosePalette(for encoder: VideoEncoder, in group: ThreadGroup) throws {
        let scheduler = try FrameScheduler(
            composition, frames: frames, format: encoder.format, workshop: workshop, group: group,
            log: log)
        try encoder.choosePalette(frameCount: frames.count, next: scheduler.next)
    }

    /// Writes the picture as it comes, and keeps the sound level with it. A shard writes neither.
    private func write(
        _ plan: PicturePlan?, sound: BoundedQueue<Packet>?, with writer: FilmWriter?,
        in group: ThreadGroup, progress: (Int, Tally) throws -> Void
    ) throws {
        var soundTime: Time = -1
        func writeSound(until time: Time?) throws {
            while time.map({ soundTime < $0 }) ?? true, let packet = try sound?.pop() {
                soundTime = packet.decodingTime ?? soundTime
                try writer?.write(packet, to: .audio)
            }
        }
        func writePicture(_ packet: Packet) throws {
            try writeSound(until: packet.decodingTime ?? 0)
            try writer?.write(packet, to: .video)
        }
        if let plan, plan.isOnePiece {
            var calls = 0
            try encode(segments, with: plan.encoder, on: workshop, in: group) { packets in
                try packets.forEach(writePicture)
                calls += 1
                if calls <= frames.count { try progress(calls, Tally(rendered: calls)) }
            }
        } else if let plan {
            var joiner = try Joiner(plan, in: group)
            try joiner.run { packet, tally in
                try writePicture(packet)
                try progress(tally.total, tally)
            }
        } else {
            for done in 1...frames.count {
                try writeSound(until: composition.time(ofFrame: done))
                try progress(done, Tally())
            }
        }
        try writeSound(until: nil)
    }

    /// Encodes each frame of some segments as it is rendered, with a key frame at each one's start.
    /// `deliver` gets the packets that are finished after each frame, and the rest at the end.
    func encode(
        _ segments: [Range<Int>], with encoder: VideoEncoder, on workshop: Workshop,
        in group: ThreadGroup, deliver: ([Packet]) throws -> Void
    ) throws {
        // Segments that follow each other share a scheduler, which decodes ahead of their cuts.
        let runs = segments.reduce(into: [Range<Int>]()) { runs, segment in
            let isNext = runs.last?.upperBound == segment.lowerBound
            runs.append(isNext ? runs.removeLast().lowerBound..<segment.upperBound : segment)
        }
        let starts = Set(segments.map(\.lowerBound))
        for run in runs {
            let scheduler = try FrameScheduler(
                composition, frames: run, format: encoder.format, workshop: workshop, group: group,
                log: log)
            for frame in run {
                let (picture, isKey) = (try scheduler.next(), starts.contains(frame))
                try log.timing(\.encode) { try deliver(encoder.encode(picture, asKey: isKey)) }
            }
        }
        try log.timing(\.encode) { try deliver(encoder.finish()) }
    }
}

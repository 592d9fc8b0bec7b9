import HalationCache

/// Carries a plan out.
struct ExportRun {
    enum Outcome {
        case done(ExportReport)
        case givenUp(Setback)
    }

    let plan: ExportPlan
    let tools: PictureTools?
    let metrics: JobMetrics
    /// When the export was asked for.
    let start: ContinuousClock.Instant
    let store: FileStore
    /// Its part in the reading of several exports.
    let reading: SharedReading.Member?

    private var request: ExportRequest { plan.request }
    private var sharing: FrameSharing? { tools?.resources.sharing }

    /// Works on this thread and on those of `parent`, and returns once they have all ended.
    func run(in parent: ThreadGroup, progress: (ExportProgress) -> Void) throws -> Outcome {
        if plan.picture == nil { reading?.leave() }
        let audio = try request.openAudioEncoder()
        var report = try updated(plan.report, to: FrameCounts())
        progress(ExportProgress(frame: 0, report: report))
        let writer =
            try request.settings.shard == nil
            ? FilmWriter(plan, video: tools?.encoder, audio: audio) : nil
        let wasSharing = sharing?.fault == nil
        var (counts, sound) = (FrameCounts(), SoundJob?.none)
        do {
            try parent.nested { group in
                if let audio, let target = request.audio {
                    sound = SoundJob(
                        request, as: target, with: audio, store: request.keepsSound ? store : nil,
                        warnings: metrics.warnings, group: group)
                }
                try write(sound: sound?.packets, with: writer, in: group) { done, latest in
                    (counts, report) = (latest, try updated(report, to: latest))
                    progress(ExportProgress(frame: done, report: report))
                }
            }
        } catch {
            if error is HalationError { try checkSources() }
            if wasSharing, !(error is CancellationError),
                let setback = try sharingSetback(writer: writer)
            {
                return .givenUp(setback)
            }
            return .givenUp(try setback(from: error, writer: writer))
        }
        try parent.join()
        try checkSources()
        // Another output may have found the fault, in frames that this one has read too.
        if wasSharing, let setback = try sharingSetback(writer: writer) { return .givenUp(setback) }
        try writer?.finish()
        if let writer,
            let budget = try request.budget?.revised(
                after: writer.byteCount(), ofWhichPicture: writer.pictureBytes)
        {
            return .givenUp(.sizeMissed(budget))
        }
        try writer?.commit()
        if writer != nil { tools?.cache?.releaseShards() }
        report = try updated(report, to: counts)
        (report.loudness, report.truePeak) = (sound?.levels.loudness, sound?.levels.truePeak)
        // Copied pictures are not decoded, and so not measured.
        report.light = counts.copied == 0 ? metrics.totals.light : nil
        report.rung = writer?.rung
        report.status = .done
        progress(ExportProgress(frame: report.frames, report: report))
        return .done(report)
    }

    /// Readers open their files as they come to them, and so may have mixed two states of one.
    private func checkSources() throws {
        var seen: Set<String> = []
        for media in request.composition.allClips.compactMap(\.media)
        where seen.insert(media.url.path).inserted {
            try media.info.checkIsUnchanged(at: media.url)
        }
    }

    /// Nil unless sharing has failed. The segments of this run are then not to be trusted.
    private func sharingSetback(writer: FilmWriter?) throws -> Setback? {
        guard let fault = sharing?.fault else { return nil }
        for piece in plan.picture?.pieces ?? [] where piece.needsRendering {
            if let entry = piece.entry { store.remove(entry.name) }
        }
        guard writer?.canStartOver == false else { return .sharingFailed }
        throw HalationError(
            .deviceFailed, "\(fault)\nA pipe cannot start over. Run it again, or write to a file.")
    }

    /// Throws the error again unless another plan could get past it.
    private func setback(from error: any Error, writer: FilmWriter?) throws -> Setback {
        if error is Joiner.BorrowedSegmentLost { return .borrowedSegmentLost }
        guard var error = error as? HalationError, let writer,
            tools?.encoder.hasHardwareFailed == true,
            request.settings.encoding.encoder == .auto
        else { throw error }
        if writer.canStartOver { return .hardwareFailed(error.message) }
        error.message += "\nA pipe cannot start over in software. Use --encoder software."
        throw error
    }

    /// Writes the picture as it comes, and keeps the sound level with it. A shard writes neither.
    private func write(
        sound: BoundedQueue<Packet>?, with writer: FilmWriter?, in group: ThreadGroup,
        progress: (Int, FrameCounts) throws -> Void
    ) throws {
        var soundTime: Time = -1
        func writeSound(until time: Time?) throws {
            while time.map({ soundTime < $0 }) ?? true, let packet = try sound?.pop() {
                soundTime = packet.decodingTime ?? soundTime
                try writer?.write(packet, to: .audio)
            }
        }
        if let picture = plan.picture, let tools {
            let jobs = try EncodingJobs(
                picture, of: request, tools: tools, metrics: metrics, group: group)
            try jobs.start(reading: reading)
            let joiner = Joiner(
                picture, of: request, jobs: jobs, cache: tools.cache, metrics: metrics, group: group
            )
            try joiner.run { packet in
                try writeSound(until: packet.decodingTime ?? 0)
                try metrics.timing(\.encode) { try writer?.write(packet, to: .video) }
            } progress: {
                try progress($0.total, $0)
            }
        } else {
            for done in 1...request.frames.count {
                try writeSound(until: request.composition.time(ofFrame: done))
                try progress(done, FrameCounts())
            }
        }
        try writeSound(until: nil)
    }

    private func updated(_ old: ExportReport, to counts: FrameCounts) throws -> ExportReport {
        try sharing?.warnings.forEach(metrics.warnings.add)
        let totals = metrics.totals
        var report = old
        // A GPU may have failed, and the CPU taken over.
        if plan.picture?.isBorrowed == false {
            report.device = try tools?.resources.renderer().device
        }
        report.seconds = (.now - start).seconds
        report.decoders = totals.decoders
        if totals.decoders.contains(where: { $0 != .software }) {
            let downloads = totals.decoding.downloads + (sharing?.downloadCount ?? 0)
            report.transfers.decode = downloads > 0 ? .copied : .shared
        }
        report.transfers.encode = tools?.encoder.transfer ?? .none
        report.framesRendered = counts.rendered
        report.framesCached = counts.cached
        report.framesCopied = counts.copied
        report.maxPassesPerFrame = totals.passes
        report.stageSeconds = totals.seconds
        report.warnings = metrics.warnings.all
        return report
    }
}

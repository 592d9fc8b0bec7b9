/// Frames of the film that are a source's own packets.
struct CopiedRun: Sendable {
    let clip: PlacedClip
    /// The film's frames that it takes.
    let frames: Range<Int>
    /// The source time of its first packet.
    let start: Time
    /// How many frames its decoding runs ahead of showing, at most.
    let delay: Int
    /// Those of its key frames.
    let parameterSets: [NALSyntax.ParameterSets]

    /// Hands over its packets, which count their frames from its own start.
    func read(to deliver: (Packet) throws -> Void) throws {
        try clip.makeCopier()?.copy(
            from: start, count: frames.count,
            frame: { clip.frame(showing: $0) - frames.lowerBound },
            to: deliver)
    }
}

/// Finds the frames of an export that need no encoding.
struct CopyPlanner {
    let request: ExportRequest
    /// The frames that the encoder takes.
    let format: FrameFormat
    let warnings: WarningLog

    private var composition: Composition { request.composition }

    /// The runs in order. A clip of video that has none gets a warning that says why.
    func runs(in group: ThreadGroup) throws -> [CopiedRun] {
        var (runs, reasons) = ([CopiedRun](), 0)
        for clip in composition.picture.mainClips where clip.frames.overlaps(request.frames) {
            let video = clip.picture?.source?.video
            guard video?.fps != nil || clip.picture?.film != nil else { continue }
            var reason = video.map { obstacle(to: clip, video: $0) } ?? "it is a nested film"
            if reason == nil {
                let found = try self.runs(of: clip, in: group)
                runs += found.runs
                reason = found.runs.isEmpty ? found.obstacle : nil
            }
            // Every clip of a film may have the same reason, and a few say enough.
            guard let reason, reasons < 20 else { continue }
            reasons += 1
            try warnings.add(
                HalationError(
                    .notCopied, "it is encoded and not copied, since \(reason)",
                    file: clip.clip.source?.displayPath,
                    place: clip.clip.source == nil ? clip.place : nil))
        }
        return runs
    }

    /// What rules out all of a clip, and shows without reading it.
    private func obstacle(to clip: PlacedClip, video: VideoInfo) -> String? {
        let (own, wanted, tags) = (video.format.pixels, format.pixels, video.format.color)
        let isChanged =
            (clip.clip.effects + composition.timeline.output.effects).contains(where: \.enabled)
            || clip.clip.inputLut != nil || !clip.clip.mask.isEmpty || clip.clip.stabilize != nil
            || clip.clip.retime == .blend
        let container = clip.media?.info.container ?? ""
        let codec = request.videoCodec?.name ?? ""
        let obstacles: [(Bool, String)] = [
            (
                !["h264", "hevc"].contains(video.codec),
                "only H.264 and HEVC are, not \(video.codec)"
            ),
            (
                video.codec != codec,
                "it is \(video.codec) and the output is \(codec). Use --codec \(video.codec)."
            ),
            (
                !PacketCopier.containers.contains(container) || !video.hasTimestamps,
                "its container (\(container)) does not say when each frame shows"
            ),
            (isChanged, "it has effects"),
            (!clip.playsPlainly, "its speed or its direction is changed"),
            (video.fieldOrder != nil, "it is interlaced"),
            (video.crop != nil, "its container crops it"),
            (video.orientation != .upright, "it is stored turned or mirrored"),
            (video.size != format.size, "it is \(video.size) and the output is \(format.size)"),
            (
                video.transfer != composition.timeline.output.color,
                "it is \(video.transfer) and the output is not. Use --color \(video.transfer)."
            ),
            (clip.clip.sourceColor != SourceColor(), "its colour tags are overridden"),
            (
                (tags.matrix, tags.range) != (format.color.matrix, format.color.range),
                "its colours are \(tags.matrix) in \(tags.range) range, and the output's "
                    + "\(format.color.matrix) in \(format.color.range) range"
            ),
            (video.pixelAspect != 1, "its pixels are not square"),
            (
                own.depth != wanted.depth || own.chromaShift != wanted.chromaShift,
                "its pixels are not the output's. Use --pixel-format \(video.pixelFormat)."
            ),
        ]
        return obstacles.first(where: \.0)?.1
    }

    private func runs(
        of clip: PlacedClip, in group: ThreadGroup
    ) throws -> (runs: [CopiedRun], obstacle: String) {
        let first = clip.frames.lowerBound
        let wanted = clip.frames.prefix(clip.clock.period).clamped(to: request.frames)
        let untouched = try Set(
            wanted.filter { frame in
                let layout = composition.layout(ofFrame: frame)
                return try layout.clips.elementsEqual([clip], by: ===)
                    && layout.expectedPlan(in: format).passes.isEmpty
            })
        guard let low = untouched.min(), let high = untouched.max(),
            let copier = try clip.makeCopier()
        else { return ([], "its colours, its placing or the layers over it change every frame") }
        let entries = try copier.survey(
            from: clip.clock.cutoff(low - first) - clip.clock.step,
            to: clip.clock.cutoff(high - first), in: group)
        // Of two packets that fall on one frame only one shows, so neither is copied.
        let places = entries.map { clip.frame(showing: $0.time) }
        let counts = Dictionary(places.map { ($0, 1) }, uniquingKeysWith: +)
        let frames = zip(entries, places).map { entry, frame in
            entry.fault == nil && counts[frame] == 1 && untouched.contains(frame) ? frame : nil
        }
        let hasStart = zip(entries, places).contains { $0.canBegin && untouched.contains($1) }
        let obstacle =
            entries.lazy.compactMap(\.fault).first
            ?? (hasStart
                ? "its frames do not fall one to one on the film's"
                : "no key frame in that part of it stands free of earlier frames")
        return (Self.runs(of: clip, entries: entries, frames: frames), obstacle)
    }

    /// A run goes from a packet that can begin one to the last after which no frame is missing.
    /// Any such stretch decodes, since a picture refers only to those stored before it.
    private static func runs(
        of clip: PlacedClip, entries: [PacketCopier.Entry], frames: [Int?]
    ) -> [CopiedRun] {
        var (runs, next) = ([CopiedRun](), 0)
        while let begin = entries[next...].firstIndex(where: \.canBegin) {
            next = begin + 1
            guard let first = frames[begin], first >= runs.last?.frames.upperBound ?? 0 else {
                continue
            }
            let start = entries[begin].time
            var (count, last, delay) = (0, first, 0)
            var run: CopiedRun?
            var sets: [NALSyntax.ParameterSets] = []
            for index in begin..<entries.count {
                if entries[index].isLeading, entries[index].time < start { continue }
                // Past the depth that pictures are reordered to, a gap is a frame that never comes.
                guard let frame = frames[index], frame >= first, first + count - frame <= 16,
                    last - first - count <= 32
                else { break }
                (count, last, delay) = (
                    count + 1, max(last, frame), max(delay, first + count - frame)
                )
                if let own = entries[index].sets, !sets.contains(own) { sets.append(own) }
                guard last - first + 1 == count else { continue }
                run = CopiedRun(
                    clip: clip, frames: first..<last + 1, start: start, delay: delay,
                    parameterSets: sets)
                next = index + 1
            }
            runs += run.map { [$0] } ?? []
        }
        return runs
    }
}

extension PlacedClip {
    /// The first of the film's frames that could show what starts at a source time.
    fileprivate func frame(showing time: Time) -> Int {
        frames.lowerBound + ((time - clock.cutoff(0)) / clock.step).roundedDown + 1
    }

    fileprivate func makeCopier() throws -> PacketCopier? {
        guard let media, let video = media.info.video else { return nil }
        return try PacketCopier(media.url, info: media.info, video: video)
    }
}

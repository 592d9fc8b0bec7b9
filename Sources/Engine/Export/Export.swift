import FoundationEssentials
import HalationCache

/// One export, with its settings checked against the film and the output.
struct Export: Sendable {
    let composition: Composition
    let output: URL
    var settings: ExportSettings
    let container: Container
    /// How the files are named, if each frame is one.
    let sequence: SequenceName?
    /// The film's frames that are exported.
    let frames: Range<Int>
    var workshop: Workshop
    let log: WorkLog
    let soundParts: [SoundPart]
    let audioCodec: AudioCodec?
    let videoCodec: VideoCodec?
    /// Why its picture must be encoded in one piece, if it must.
    let obstacleToSegments: String?
    private(set) var usesCache = false
    private let start = ContinuousClock.now

    init(
        _ composition: Composition, to output: URL, settings: ExportSettings, workshop: Workshop
    ) throws {
        self.composition = composition
        self.output = output
        self.settings = settings
        self.workshop = workshop
        log = WorkLog(isStrict: settings.isStrict)
        try composition.warnings.forEach(log.warn)
        container = try settings.encoding.container ?? Self.container(of: output)
        sequence = container == .png ? SequenceName(output) : nil
        frames = try Self.frames(of: composition, settings: settings, log: log)
        soundParts = composition.soundParts
        let codecs = try settings.encoding.codecs(in: container)
        videoCodec = codecs.video
        // A file of sound alone is written even if that is silence.
        let isSilent = videoCodec != nil && (soundParts.isEmpty || settings.shard != nil)
        audioCodec = isSilent ? nil : codecs.audio
        obstacleToSegments =
            try codecs.video.map(settings.encoding.obstacleToSegments)
            ?? "the output has no picture"
        guard videoCodec != nil || audioCodec != nil else {
            throw HalationError(
                .invalidSettings,
                "a .\(container) file holds sound alone, and so needs an audio codec")
        }
        usesCache = obstacleToSegments == nil && workshop.settings.cacheFolder != nil
        guard settings.shard == nil else {
            try checkShards()
            return
        }
        try checkOutput()
        try checkLoudness()
        usesCache = try usesCache && !output.isStream()
    }

    /// Refuses an export that shards cannot help with.
    func checkShards() throws {
        guard !usesCache else { return }
        let cause =
            obstacleToSegments
            ?? (workshop.settings.cacheFolder == nil ? "there is no cache" : "the output is a pipe")
        throw HalationError(
            .invalidSettings, "shards render segments into the cache, but \(cause)")
    }

    private static func container(of output: URL) throws -> Container {
        if let container = Container(extension: output.pathExtension) { return container }
        let known = Container.allCases.map { ".\($0)" }.listed(with: "or")
        throw HalationError(
            .invalidSettings,
            "its name does not say what kind of file it is. End it in \(known), or use --format.",
            file: output.displayPath)
    }

    private static func frames(
        of composition: Composition, settings: ExportSettings, log: WorkLog
    ) throws -> Range<Int> {
        let first = min((settings.start * composition.fps).rounded, composition.frameCount - 1)
        _ = try composition.frame(at: settings.start)
        guard let end = settings.end else { return first..<composition.frameCount }
        guard end > settings.start else {
            throw HalationError(
                .invalidValue, "the range must end after it starts, at \(settings.start.inWords)")
        }
        let last = (end * composition.fps).rounded
        if last > composition.frameCount {
            try log.warn(
                HalationError(
                    .pastEnd, "the range ends with the film, at \(composition.duration.inWords)"))
        }
        return first..<last.clamped(to: first + 1...composition.frameCount)
    }

    private func checkOutput() throws {
        guard output != CompositionEngine.standardOutput else { return }
        if try !output.isStream() { try OutputFile.checkFolder(of: output) }
        guard container != .png || sequence != nil || frames.count == 1 else {
            throw HalationError(
                .invalidSettings,
                "a PNG holds one frame, and the film has \(frames.count). Number them, as in "
                    + "frame-%04d.png, or use `halation frame`.", file: output.displayPath)
        }
        try InputGuard(composition).check(
            sequence.map { names in (1...frames.count).map { names[$0] } } ?? [output],
            replaces: settings.replaces)
    }

    /// The exported part of each of the film's segments.
    var segments: [Range<Int>] {
        composition.segments.map { $0.frames.clamped(to: frames) }.filter { !$0.isEmpty }
    }

    /// The encoder for the picture. After a `fault` of the hardware, it is the software one.
    func makeVideoEncoder(
        _ videoCodec: VideoCodec, after fault: String? = nil
    ) throws -> VideoEncoder {
        let target = VideoTarget(
            codec: videoCodec, container: container, size: composition.size, fps: composition.fps,
            transfer: composition.timeline.output.color, hasAlpha: composition.isTransparent)
        let selection = EncoderSelection(
            target, settings: settings.encoding, threads: workshop.settings.threads,
            vaapiDevice: workshop.settings.vaapiDevice)
        let (encoder, warning) = try fault.map(selection.fallBack) ?? selection.open()
        try log.warn(warning)
        if container == .gif, composition.fps > GIFClock.highestRate {
            let message =
                "players slow a GIF down above \(GIFClock.highestRate) frames a second, so "
                + "some frames are left out"
            try log.warn(HalationError(.invalidSettings, message))
        }
        if encoder.format.size != composition.size {
            let message =
                "subsampled video has even sides, so \(composition.size) becomes "
                + "\(encoder.format.size)"
            try log.warn(HalationError(.invalidSettings, message))
        }
        if target.hasAlpha, !encoder.format.pixels.hasAlpha {
            let message =
                "this output has no transparency, so the background is black. Use ProRes, "
                + "FFV1, VP9 or PNG."
            try log.warn(HalationError(.invalidSettings, message))
        }
        return encoder
    }

    /// The report before any frame is done.
    func report(of plan: PicturePlan?) throws -> ExportReport {
        var report = ExportReport()
        report.frames = plan?.pieces.reduce(0) { $0 + $1.frames.count } ?? frames.count
        report.size = plan?.encoder.format.size
        report.framesToReuse =
            plan?.pieces.reduce(0) { $0 + ($1.needsRendering ? 0 : $1.frames.count) } ?? 0
        report.duration = composition.time(ofFrame: report.frames)
        let borrowed = plan?.isBorrowed == true ? plan?.cache?.tools : nil
        report.device = borrowed?.device
        report.encoder = borrowed?.encoderDescription ?? plan?.encoder.description
        try update(&report, of: plan, to: Tally())
        return report
    }

    func update(_ report: inout ExportReport, of plan: PicturePlan?, to tally: Tally) throws {
        if let plan, !plan.isBorrowed { report.device = try plan.export.workshop.renderer().device }
        report.seconds = (.now - start).seconds
        report.decoders = log.decoders
        report.framesRendered = tally.rendered
        report.framesCached = tally.cached
        report.framesCopied = tally.copied
        report.maxPassesPerFrame = log.maxPasses
        report.stageSeconds = log.seconds
        report.warnings = log.warnings
    }
}

import FoundationEssentials
import HalationCache
import HalationSound

/// What an export is asked to do, checked against the film and the output. It knows no device.
struct ExportRequest: Sendable {
    let composition: Composition
    let output: URL
    /// With the bit rates that any `budget` has set.
    private(set) var settings: ExportSettings
    let container: Container
    /// How the files are named, if each frame is one.
    let sequence: SequenceName?
    /// The film's frames that are exported.
    let frames: Range<Int>
    let videoCodec: VideoCodec?
    private(set) var audio: AudioTarget?
    private(set) var budget: SizeBudget?
    let loudness: LoudnessSearch?
    /// Why its picture must be encoded in one piece, if it must.
    private(set) var obstacleToSegments: String?
    /// Why its segments are not kept, if they are not.
    private var obstacleToCache: String?

    init(_ rendition: Rendition, hasCache: Bool, warnings: WarningLog) throws {
        let settings = rendition.settings
        let (composition, output) = (rendition.composition, rendition.output)
        self.composition = composition
        self.output = output
        self.settings = settings
        try composition.warnings.forEach(warnings.add)
        container = try settings.encoding.container ?? Self.container(of: output)
        try Self.settleKeyframes(of: &self.settings, in: container)
        sequence = container == .png ? SequenceName(output) : nil
        frames = try Self.frames(of: composition, settings: settings, warnings: warnings)
        let codecs = try settings.encoding.codecs(in: container, isHDR: composition.color.isHDR)
        let isShard = settings.shard != nil
        videoCodec = codecs.video
        // A file of sound alone is written even if that is silence.
        let hasSound = videoCodec == nil || (composition.sound != nil && !isShard)
        audio = try (hasSound ? codecs.audio : nil).map {
            try AudioTarget(
                $0, layout: composition.timeline.output.channels,
                bitrate: settings.encoding.audioBitrate)
        }
        guard videoCodec != nil || audio != nil else {
            throw HalationError(
                .invalidSettings,
                "a .\(container) file holds sound alone, and so needs an audio codec")
        }
        loudness = try isShard ? nil : settings.loudness.map(LoudnessSearch.init)
        let isPiped = try !isShard && output.isStream()
        if let limit = settings.maxSize {
            guard !isPiped, container != .hls else {
                throw HalationError(
                    .invalidSettings, "a maximum size needs one file, which can be written again")
            }
            try keep(
                to: SizeBudget(
                    limit: limit, of: composition, frameCount: frames.count, settings: settings,
                    video: videoCodec, audio: audio))
        }
        obstacleToSegments =
            try codecs.video.map(self.settings.encoding.obstacleToSegments)
            ?? "the output has no picture"
        obstacleToCache =
            obstacleToSegments
            ?? (!hasCache ? "there is no cache" : isPiped ? "the output is a pipe" : nil)
        if !isShard { try checkOutput(isPiped: isPiped) }
        if loudness != nil, audio == nil {
            try warnings.add(
                HalationError(.invalidSettings, "the output has no sound to bring to a loudness"))
        }
    }

    mutating func keep(to budget: SizeBudget) throws {
        (self.budget, settings.encoding) = (budget, budget.applied(to: settings.encoding))
        audio = try audio.map { [settings] in
            try AudioTarget($0.codec, layout: $0.layout, bitrate: settings.encoding.audioBitrate)
        }
    }

    /// Nil for an export with no sound.
    func openAudioEncoder() throws -> AudioEncoder? {
        try audio.map { try AudioEncoder($0, container: container) }
    }

    var usesCache: Bool { obstacleToCache == nil }

    /// Sound that loses nothing is as quick to make as to read.
    var keepsSound: Bool { usesCache && audio?.codec.isLossy == true }

    var makesFolders: Bool { settings.makesFolders || container == .hls }

    var rungFolder: URL? { Rendition(composition, to: output, settings: settings).rungFolder }

    /// The exported part of each of the film's segments, unless key frames lie at a fixed distance.
    var segments: [Range<Int>] {
        guard let distance = settings.encoding.keyframeDistance(at: composition.fps) else {
            return composition.picture.segments(in: frames).map { $0.frames.clamped(to: frames) }
        }
        return stride(from: frames.lowerBound, to: frames.upperBound, by: distance).map {
            $0..<min($0 + distance, frames.upperBound)
        }
    }

    private static func settleKeyframes(
        of settings: inout ExportSettings, in container: Container
    ) throws {
        if container == .hls {
            settings.encoding.keyframeInterval = settings.encoding.keyframeInterval ?? 4
        }
        guard let interval = settings.encoding.keyframeInterval else { return }
        guard interval > 0, interval <= 60 else {
            throw HalationError(
                .invalidSettings, "key frames must be more than 0 and at most 60 s apart")
        }
        guard settings.isSmart else { return }
        throw HalationError(
            .invalidSettings, "copied pictures keep their own key frames. Leave out --smart.")
    }

    /// Refuses an export that shards cannot help with.
    func checkShards() throws {
        guard let cause = obstacleToCache else { return }
        throw HalationError(
            .invalidSettings, "shards render segments into the cache, but \(cause)")
    }

    static func container(of output: URL) throws -> Container {
        if let container = Container(extension: output.pathExtension) { return container }
        let known = Container.allCases.map { ".\($0)" }.listed(with: "or")
        throw HalationError(
            .invalidSettings,
            "its name does not say what kind of file it is. End it in \(known), or use --format.",
            file: output.displayPath)
    }

    private static func frames(
        of composition: Composition, settings: ExportSettings, warnings: WarningLog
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
            try warnings.add(
                HalationError(
                    .pastEnd, "the range ends with the film, at \(composition.duration.inWords)"))
        }
        return first..<last.clamped(to: first + 1...composition.frameCount)
    }

    private func checkOutput(isPiped: Bool) throws {
        guard !isPiped || container != .hls else {
            throw HalationError(.invalidSettings, "HLS is many files, and cannot go into a pipe")
        }
        guard output != CompositionEngine.standardOutput else { return }
        if !isPiped { try OutputFile.checkFolder(of: output, mayBeMade: makesFolders) }
        if let rungFolder { try OutputFolder.check(rungFolder, inputs: composition.inputs) }
        guard container != .png || sequence != nil || frames.count == 1 else {
            throw HalationError(
                .invalidSettings,
                "a PNG holds one frame, and the film has \(frames.count). Number them, as in "
                    + "frame-%04d.png, or take one with --range or `halation frame`.",
                file: output.displayPath)
        }
        try InputGuard(composition).check(
            sequence.map { names in (1...frames.count).map { names[$0] } } ?? [output],
            replaces: settings.replaces)
    }
}

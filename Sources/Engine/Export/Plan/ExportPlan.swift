import HalationCache

/// All that an export is going to do. Making it finds every refusal that needs no decoding.
struct ExportPlan: Sendable {
    let request: ExportRequest
    let extras: FilmExtras
    /// Nil for an export of sound alone.
    var picture: PicturePlan?

    /// The report before any frame is done.
    var report: ExportReport {
        var report = ExportReport()
        report.frames = picture?.pieces.frameCount ?? request.frames.count
        report.framesToReuse = picture?.pieces.filter { !$0.needsRendering }.frameCount ?? 0
        report.duration = request.composition.time(ofFrame: report.frames)
        report.size = picture?.format.size
        report.device = picture?.device
        report.encoder = picture?.encoder
        return report
    }
}

/// Where each frame of an export's picture comes from: the encoder, the cache or a source.
struct PicturePlan: Sendable {
    /// In the film's order. A shard has only those that it makes.
    var pieces: [Piece]
    /// The frames that the encoder takes.
    let format: FrameFormat
    let header: StreamHeader
    let device: DeviceDescription
    let encoder: EncoderDescription
    /// How many pieces are encoded at once.
    let jobs: Int
    /// Whether each piece must stand alone. Otherwise one encoder makes them all, and its packets
    /// go to the output as they are.
    let isSpliced: Bool
    /// Whether shards made all of it, with a device and an encoder that are not opened here.
    let isBorrowed: Bool
}

/// A run of an export's frames that comes from one place.
struct Piece: Sendable {
    /// The film's frames that it takes.
    let frames: Range<Int>
    var copy: CopiedRun?
    var entry: SegmentCache.Entry?
    /// The first frame of an earlier piece with the same pictures, whose packets serve again.
    var original: Int?

    var isCached: Bool { entry?.lease != nil }
    var needsRendering: Bool { copy == nil && !isCached && original == nil }
}

extension [Piece] {
    var frameCount: Int { reduce(0) { $0 + $1.frames.count } }
}

/// What planning had to open, which the run goes on with.
struct PictureTools: Sendable {
    /// The engine's, with `auto` as the film's first shard took it.
    let resources: EngineResources
    /// It has had no frame. In a borrowed plan it only describes the stream.
    let encoder: VideoEncoder
    let cache: SegmentCache?
}

/// Why a run was given up, so that the export must be planned again. Nothing of its work is beyond
/// recall.
enum Setback {
    /// The hardware that `auto` chose has this fault.
    case hardwareFailed(String)
    /// Frames that stayed on the GPU may be wrong, and from now on are copied.
    case sharingFailed
    /// A shard's segment cannot be used.
    case borrowedSegmentLost
    /// The file is too large, or much smaller than it may be.
    case sizeMissed(SizeBudget)
}

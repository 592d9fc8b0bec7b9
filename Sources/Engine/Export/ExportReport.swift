import HalationJSON

/// What an export did.
public struct ExportReport: Hashable, Sendable {
    /// Whether an export is running, and else how it has ended.
    public struct Status: Choice {
        /// Its name in the JSON report.
        public let name: String

        /// It has not ended.
        public static let running = Status(name: "running")
        /// Its output is whole.
        public static let done = Status(name: "done")
        /// Its task was cancelled.
        public static let cancelled = Status(name: "cancelled")
        /// An error has ended it.
        public static let failed = Status(name: "failed")
        /// Every status.
        public static let allCases = [running, done, cancelled, failed]
    }

    /// Whether the export is running, and else how it has ended.
    public package(set) var status = Status.running
    /// Why it failed, if it did.
    public internal(set) var error: HalationError?
    /// How many frames the export has in all.
    public internal(set) var frames = 0
    /// The frame size. An export of sound alone has none.
    public internal(set) var size: Size?
    /// How long the exported film lasts.
    public internal(set) var duration: Time = 0
    /// The seconds of wall time that the export has taken.
    public package(set) var seconds = 0.0
    /// What ran the effects. An export of sound alone has none.
    public internal(set) var device: DeviceDescription?
    /// What compressed the picture.
    public internal(set) var encoder: EncoderDescription?
    /// What decoded the sources' pictures: any of VA-API, NVDEC and software.
    public internal(set) var decoders: [DecoderChoice] = []
    /// Whether frames stayed on the GPU.
    public internal(set) var transfers = FrameTransfers()
    /// How many frames went through the encoder.
    public internal(set) var framesRendered = 0
    /// How many frames came from segments in the cache, or from equal ones before them.
    public internal(set) var framesCached = 0
    /// How many frames are the sources' own packets.
    public internal(set) var framesCopied = 0
    /// How many frames a preview left out. An export has none.
    public internal(set) var framesDropped: Int?
    /// The most dispatches that one frame took.
    public internal(set) var maxPassesPerFrame = 0
    /// The integrated loudness of its sound in LUFS, unless that is silent or under 0.4 s.
    public internal(set) var loudness: Double?
    /// The true peak of its sound in dBTP, before that is encoded.
    public internal(set) var truePeak: Double?
    /// The measured MaxCLL and MaxFALL of a PQ film, unless some of it was copied.
    public internal(set) var light: ContentLight?
    /// Where the time went.
    public internal(set) var stageSeconds = StageSeconds()
    /// What was wrong, though not so wrong as to stop.
    public package(set) var warnings: [HalationError] = []

    /// How many frames are expected to come from the cache or the sources.
    var framesToReuse = 0
    /// What it has written of an HLS stream.
    var rung: Rung?

    /// The report of an export that has not begun.
    public init() {}

    /// The first of some reports, with the frames, the stages and the warnings of them all.
    package init(summing reports: [ExportReport]) {
        self = reports.first { $0.frames > 0 } ?? reports.first ?? ExportReport()
        guard reports.count > 1 else { return }
        for count in [
            \Self.frames, \.framesRendered, \.framesCached, \.framesCopied, \.framesToReuse,
        ] {
            self[keyPath: count] = reports.reduce(0) { $0 + $1[keyPath: count] }
        }
        for stage in [\StageSeconds.upload, \.effects, \.download, \.encode] {
            stageSeconds[keyPath: stage] = reports.reduce(0) {
                $0 + $1.stageSeconds[keyPath: stage]
            }
        }
        seconds = reports.map(\.seconds).max() ?? 0
        if reports.contains(where: { $0.frames > 0 && $0.status == .running }) { status = .running }
        var seen: Set<HalationError> = []
        warnings = reports.flatMap(\.warnings).filter { seen.insert($0).inserted }
    }

    /// The same report, for an export that an error or a cancellation has ended.
    public func ended(by error: any Error) -> ExportReport {
        var report = self
        report.status = error is CancellationError ? .cancelled : .failed
        report.error = error as? HalationError
        return report
    }

    /// The report as JSON text.
    public func json() -> String { object.text() }

    package var object: JSON {
        func rounded(_ seconds: Double) -> JSON { .number(seconds.formatted(upTo: 4)) }
        return JSON([
            "status": status.name, "error": error, "frames": frames,
            "width": size?.width.json ?? .null, "height": size?.height.json ?? .null,
            "duration": duration.seconds,
            "seconds": rounded(seconds),
            "device": device.map { JSON(["kind": $0.kind.name, "name": $0.name]) } ?? .null,
            "encoder": encoder.map {
                JSON([
                    "kind": $0.kind.name, "name": $0.name, "node": $0.node, "driver": $0.driver,
                    "reason": $0.reason,
                ])
            } ?? .null,
            "decoders": decoders.map(\.name),
            "transfers": JSON(["decode": transfers.decode.name, "encode": transfers.encode.name]),
            "framesRendered": framesRendered, "framesCached": framesCached,
            "framesCopied": framesCopied, "framesDropped": framesDropped,
            "maxPassesPerFrame": maxPassesPerFrame,
            "loudness": loudness.map { JSON.number($0.formatted(upTo: 2)) },
            "truePeak": truePeak.map { JSON.number($0.formatted(upTo: 2)) },
            "maxCLL": light.map { Int($0.maxCLL.rounded()) },
            "maxFALL": light.map { Int($0.maxFALL.rounded()) },
            "stageSeconds": JSON([
                "decode": rounded(stageSeconds.decode), "upload": rounded(stageSeconds.upload),
                "effects": rounded(stageSeconds.effects),
                "download": rounded(stageSeconds.download),
                "encode": rounded(stageSeconds.encode),
            ]),
            "warnings": warnings,
        ])
    }
}

import HalationCache
import HalationCore
import HalationMedia
import HalationPlanning
import HalationText

/// A decoder or a typesetter, which gives the frames of one source.
protocol OpenSource: AnyObject {
    /// Nil where it shows nothing. `byteLimit` is for frames that it keeps for later requests.
    func frame(
        for request: SourceRequest, byteLimit: Int, interruption: @escaping () throws -> Void
    ) throws -> SourceFrame?
}

extension SourceReader.Key {
    func open(in environment: SourceReader.Environment) throws -> any OpenSource {
        switch subject.source.content {
        case .media(let file, let video, _):
            let open =
                try proxy.map { try OpenVideo($0, in: environment) }
                ?? OpenVideo(file, video: video, scale: subject.scale, in: environment)
            open.stabilizer = subject.smoothing.map {
                Stabilizer(file, video: video, smoothing: $0, in: environment)
            }
            return open
        case .title(let text, let look):
            return try OpenText(look, on: subject.canvas) {
                try TextTrack(title: text, style: look.style, font: $0, canvas: $1)
            }
        case .subtitles(let url, _, let look):
            return try OpenText(look, on: subject.canvas) {
                try TextTrack(SubtitleFile(url), style: look.style, font: $0, canvas: $1)
            }
        }
    }
}

/// A video, a still, or a video's proxy.
private final class OpenVideo: OpenSource {
    private let reader: VideoReader
    private let metrics: JobMetrics
    /// The lease keeps the file in the cache.
    private var proxy: (proxy: Proxy, lease: FileStore.Lease)?
    private var reverse: ReverseBuffer
    var stabilizer: Stabilizer?

    init(
        _ file: MediaFile, video: VideoInfo, scale: Double, in environment: SourceReader.Environment
    ) throws {
        reader = try VideoReader(
            file.url, info: file.info, video: video, settings: environment.decoding, scale: scale,
            sharing: environment.sharing)
        metrics = environment.metrics
        reverse = ReverseBuffer(for: video)
    }

    init(_ proxy: Proxy, in environment: SourceReader.Environment) throws {
        guard let lease = environment.store.lease(proxy.key) else {
            throw HalationError(.unreadableFile, "its proxy has gone")
        }
        reader = try VideoReader(
            lease.url, info: SourceInfo(container: "mov"), video: proxy.ownVideo,
            settings: DecodingSettings(threads: min(environment.decoding.threads, 2)))
        metrics = environment.metrics
        self.proxy = (proxy, lease)
        reverse = ReverseBuffer(for: proxy.ownVideo)
    }

    func frame(
        for request: SourceRequest, byteLimit: Int, interruption: @escaping () throws -> Void
    ) throws -> SourceFrame? {
        // A proxy's frame comes too soon to be worth giving up.
        var source = SourceFrame(
            try decode(
                request, byteLimit: byteLimit, interruption: proxy == nil ? interruption : {}))
        metrics.add(reader.takeWork(), by: reader.decoder)
        while let warning = reader.takeWarning() {
            guard proxy == nil else { throw warning }
            try metrics.warnings.add(warning)
        }
        source.shape =
            proxy?.proxy.standingIn(source.shape) ?? request.subject.source.corrected(source.shape)
        source.shape.correction = try stabilizer?.correction(
            before: request.time, interruption: interruption)
        return source
    }

    private func decode(
        _ request: SourceRequest, byteLimit: Int, interruption: @escaping () throws -> Void
    ) throws -> Frame {
        let (time, outlook) = (request.time, request.outlook)
        let step = outlook.isSteady ? outlook.step.magnitude : 0
        guard outlook.step < 0 else {
            reverse.removeAll()
            return try reader.frame(before: time, step: step, interruption: interruption)
        }
        let expected = ReverseBuffer.Expectation(
            step: step, floor: time + outlook.step * Rational(outlook.framesLeft),
            byteLimit: byteLimit)
        return try reverse.frame(
            before: time, from: reader, expecting: expected, interruption: interruption)
    }
}

/// A title or subtitles.
private final class OpenText: OpenSource {
    private let track: TextTrack
    private var latest: (time: Time, frame: SourceFrame?)?

    init(
        _ look: PictureSource.Typography, on canvas: TextCanvas?,
        track: (Font, TextCanvas) throws -> TextTrack
    ) throws {
        guard let canvas else { preconditionFailure("Every request for text has a canvas") }
        self.track = try track(Font(look.style.font, in: look.folder), canvas)
    }

    func frame(
        for request: SourceRequest, byteLimit: Int, interruption: @escaping () throws -> Void
    ) throws -> SourceFrame? {
        if latest?.time != request.time {
            latest = (request.time, try track.frame(at: request.time))
        }
        return latest?.frame
    }
}

import FoundationEssentials
import HalationCache

/// A small copy of a video, with the source's own frames, times, colour space and orientation.
/// This value says what it is to be. Its file is in the cache, if it has been made.
struct Proxy: Hashable, Sendable {
    let url: URL
    let info: SourceInfo
    private let video: VideoInfo
    private let rate: Rational
    let format: FrameFormat

    private static let shorterSide = 720

    /// Nil for a source that is no video. `color` overrides the source's tags.
    init?(of url: URL, info: SourceInfo, color: SourceColor = SourceColor()) {
        guard let video = info.video, let rate = video.fps else { return nil }
        (self.url, self.info, self.video, self.rate) = (url, info, video, rate)
        let stored = video.format.size.vector
        let sides = stored * min(Double(Self.shorterSide) / stored.min(), 1) / 2
        format = FrameFormat(
            size: Size(pointwiseMax(SIMD2(sides, rounding: .toNearestOrAwayFromZero), .one) &* 2),
            pixels: ProxyWriter.pixels(for: video.format.pixels),
            color: color.applied(to: video.format.color))
    }

    init?(of clip: PlacedClip) {
        guard case .video = clip.picture, let source = clip.source else { return nil }
        self.init(of: source.url, info: source.info, color: clip.clip.sourceColor)
    }

    var key: FileStore.Key {
        let color = format.color
        return info.cacheKey(
            "proxies", "\(rate) \(color.matrix) \(color.range) \(color.primaries)",
            color.transfer.name)
    }

    /// Writes the file. `progress` is told the share that is done, and throws to give up.
    func write(
        to path: String, with renderer: any Renderer, decoding: DecodingSettings, byteLimit: Int,
        progress: (Double) throws -> Void
    ) throws {
        let writer = try ProxyWriter(
            path: path, format: format, rate: rate, ticksPerSecond: video.ticksPerSecond)
        try VideoReader(url, info: info, video: video, settings: decoding).forEachFrame {
            frame, time in
            try progress(min(time.seconds / (info.duration?.seconds ?? 1), 1))
            try writer.write(renderer.convert(retagged(frame), to: format), at: time)
            if writer.byteCount > byteLimit { throw unfit("it would not fit in the cache") }
        }
        try writer.finish()
        guard (info.sequence?.stamp ?? FileStamp(url)) == info.stamp else {
            throw unfit("it has changed since it was first read")
        }
    }

    /// The frame with the colour that the proxy has, so that none is converted.
    private func retagged(_ frame: Frame) throws -> Frame {
        var tagged = frame.format
        guard tagged.size == video.format.size, tagged.color == video.format.color,
            frame.pixelAspect == nil
        else { throw unfit("its shape or its colour changes on the way") }
        tagged.color = format.color
        return Frame(format: tagged, planes: frame.planes, owner: frame)
    }

    private func unfit(_ cause: String) -> HalationError {
        HalationError(.fallback, cause, file: url.displayPath)
    }

    func reader(of file: FileStore.Lease, threads: Int) throws -> VideoReader {
        var small = VideoInfo(codec: "", pixelFormat: "", format: format)
        small.fps = rate
        return try VideoReader(
            file.url, info: SourceInfo(container: "mov"), video: small,
            settings: DecodingSettings(threads: min(threads, 2)))
    }

    /// What gives the proxy's frames the source's shape, since their sides have been rounded.
    var pixelAspect: Rational {
        let (source, own) = (video.format.size, format.size)
        return video.pixelAspect * Rational(source.width * own.height, source.height * own.width)
    }
}

extension SourceInfo {
    /// The key of something in the cache that is made from this state of the source, by
    /// whatever path that is reached.
    func cacheKey(_ section: String, _ details: String...) -> FileStore.Key {
        let state = stamp?.description ?? ""
        return FileStore.Key(section, Digest("1", state, details.joined(separator: " ")))
    }
}

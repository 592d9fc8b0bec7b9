import FoundationEssentials
import HalationCache
import HalationCore
import HalationMedia
import HalationPasses
import HalationPlanning
import HalationTimeline

/// A small copy of a video, with the source's own frames, times, orientation and, if an encoder can
/// write that, colour space. This value says what it is to be. Its file is in the cache, if it
/// has been made.
package struct Proxy: BackgroundJob, Hashable {
    package let url: URL
    package let info: SourceInfo
    private let video: VideoInfo
    private let rate: Rational
    /// What the source's frames mean, and what its own do.
    private let sourceColor: ColorSpace
    let format: FrameFormat

    private static let shorterSide = 720

    /// Nil for a source that is no video. `color` overrides the source's tags.
    package init?(of url: URL, info: SourceInfo, color: SourceColor = SourceColor()) {
        guard let video = info.video, let rate = video.fps else { return nil }
        (self.url, self.info, self.video, self.rate) = (url, info, video, rate)
        let stored = video.format.size.vector
        let sides = stored * min(Double(Self.shorterSide) / stored.min(), 1) / 2
        sourceColor = color.applied(to: video.format.color)
        var own = sourceColor
        own.alpha = .straight
        format = FrameFormat(
            size: Size(pointwiseMax(SIMD2(sides, rounding: .toNearestOrAwayFromZero), .one) &* 2),
            pixels: ProxyWriter.pixels(for: video.format.pixels),
            color: own.isWritable ? own : .video(own.transfer))
    }

    package init?(of source: PictureSource) {
        guard case .media(let file, _, let color) = source.content else { return nil }
        self.init(of: file.url, info: file.info, color: color)
    }

    package var key: FileStore.Key { info.cacheKey("proxies", "\(rate) \(sourceColor)") }

    package func write(
        to path: String, with renderer: any Renderer, decoding: DecodingSettings, byteLimit: Int,
        progress: (Double) throws -> Void
    ) throws {
        let writer = try ProxyWriter(
            path: path, format: format, rate: rate, ticksPerSecond: video.ticksPerSecond)
        var decoding = decoding
        decoding.skipsLoopFilter = video.format.size.shorterSide > Self.shorterSide
        try VideoReader(url, info: info, video: video, settings: decoding).forEachFrame {
            frame, time in
            try progress(min(time.seconds / (info.duration?.seconds ?? 1), 1))
            try writer.write(renderer.convert(retagged(frame), to: format), at: time)
            if writer.byteCount > byteLimit { throw unfit("it would not fit in the cache") }
        }
        try writer.finish()
        try info.checkIsUnchanged(at: url)
    }

    /// The frame with the colour that the timeline says it has.
    private func retagged(_ frame: Frame) throws -> Frame {
        var tagged = frame.format
        guard tagged.size == video.format.size, tagged.color == video.format.color,
            frame.pixelAspect == nil
        else { throw unfit("its shape or its colour changes on the way") }
        tagged.color = sourceColor
        return Frame(format: tagged, planes: frame.planes, owner: frame)
    }

    private func unfit(_ cause: String) -> HalationError {
        HalationError(.fallback, cause, file: url.displayPath)
    }

    /// The picture of its own file.
    var ownVideo: VideoInfo {
        var small = VideoInfo(codec: "", pixelFormat: "", format: format)
        small.fps = rate
        return small
    }

    /// The shape with which one of its frames stands in for the source's.
    func standingIn(_ shape: SourceShape) -> SourceShape {
        var shape = shape
        // Its sides have been rounded, and ProRes cannot say that it is in full range.
        let (source, own) = (video.format.size, format.size)
        shape.pixelAspect =
            video.pixelAspect * Rational(source.width * own.height, source.height * own.width)
        shape.format.color = format.color
        return shape
    }
}

extension SourceInfo {
    /// The key of something in the cache that is made from this state of the source, by
    /// whatever path that is reached.
    package func cacheKey(_ section: String, _ details: String...) -> FileStore.Key {
        let state = stamp?.description ?? ""
        return FileStore.Key(section, Digest("2", state, details.joined(separator: " ")))
    }
}

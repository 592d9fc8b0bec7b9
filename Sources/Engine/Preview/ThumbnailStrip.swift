import FoundationEssentials
import HalationCache

/// Small pictures from all through a source, side by side in one image.
public struct ThumbnailStrip: Hashable, Sendable {
    /// The image, as the bytes of a JPEG file.
    public let jpeg: [UInt8]
    /// How many tiles it has.
    public let count: Int
    /// The size of each.
    public let tileSize: Size
    /// Tile `n` shows the source at `n` times this.
    public let interval: Time

    private static let height = 96
    private static let maxTiles = 60

    /// `composition` has the source as its one clip.
    init(of composition: Composition, resources: EngineResources, group: ThreadGroup) throws {
        guard let source = composition.picture.clips[0].media, let video = source.info.video else {
            throw HalationError(
                .unsupportedMedia, "it has no picture",
                file: composition.timeline.clips[0].source?.displayPath)
        }
        let shape = (video.size.vector.x / video.size.vector.y).clamped(to: 0.25...4)
        tileSize = Size(width: Int(Double(Self.height) * shape / 2 + 0.5) * 2, height: Self.height)
        let step = max(
            composition.frameCount.dividedRoundingUp(by: Self.maxTiles),
            (composition.fps / 2).rounded, video.fps == nil ? composition.frameCount : 1)
        count = composition.frameCount.dividedRoundingUp(by: step)
        interval = composition.time(ofFrame: step)
        let small = try composition.reduced(to: Resolution(tileSize))
        let format = FrameFormat.jpeg(Size(width: tileSize.width * count, height: Self.height))
        jpeg = try resources.store.bytes(for: Self.key(of: source.info)) { [tileSize] in
            let pipeline = FramePipeline(for: .viewing(usesProxies: true), resources: resources)
            defer { pipeline.close() }
            let course = FramePipeline.Course(step: step) {
                $0 + step < small.frameCount ? $0 + step : nil
            } interruption: {
                try group.checkCancellation()
            }
            let strip = try FramePool().makeFrame(format)
            for (index, frame) in stride(from: 0, to: small.frameCount, by: step).enumerated() {
                let tile = try pipeline.inputs(ofFrame: frame, in: small, on: course)
                    .job(in: small.format(.jpeg)).run(on: resources.renderer())
                try strip.paste(
                    resources.renderer().convert(tile, to: .jpeg(tileSize)), asTile: index)
            }
            return try strip.jpeg(quality: 80)
        }
    }

    static func key(of info: SourceInfo) -> FileStore.Key {
        info.cacheKey("thumbnails")
    }
}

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
    private static let mostTiles = 60

    /// `composition` has the source as its one clip.
    init(of composition: Composition, workshop: Workshop, group: ThreadGroup) throws {
        guard let source = composition.clips[0].source, let video = source.info.video else {
            throw HalationError(
                .unsupportedMedia, "it has no picture",
                file: composition.timeline.clips[0].source?.displayPath)
        }
        let shape = (video.size.vector.x / video.size.vector.y).clamped(to: 0.25...4)
        tileSize = Size(width: Int(Double(Self.height) * shape / 2 + 0.5) * 2, height: Self.height)
        let step = max(
            composition.frameCount.dividedRoundingUp(by: Self.mostTiles),
            (composition.fps / 2).rounded, video.fps == nil ? composition.frameCount : 1)
        count = composition.frameCount.dividedRoundingUp(by: step)
        interval = composition.time(ofFrame: step)
        let small = try composition.reduced(to: Resolution(tileSize))
        let format = FrameFormat.jpeg(Size(width: tileSize.width * count, height: Self.height))
        jpeg = try workshop.store.bytes(for: Self.key(of: source.info)) {
            let (sources, strip) = (OpenSources(workshop), try FramePool().makeFrame(format))
            for (index, frame) in stride(from: 0, to: small.frameCount, by: step).enumerated() {
                let shown = try sources.pictures(inFrame: frame, of: small, step: step) {
                    try group.checkCancellation()
                }
                let (tile, _) = try small.render(
                    frame, from: shown, as: .jpeg, with: workshop.renderer())
                strip.place(tile.frame, atTile: index)
            }
            return try strip.jpeg(quality: 80)
        }
    }

    static func key(of info: SourceInfo) -> FileStore.Key {
        info.cacheKey("thumbnails")
    }
}

extension Frame {
    /// Copies one of a row of frames of the same height into this one.
    fileprivate func place(_ tile: Frame, atTile index: Int) {
        for (plane, (source, target)) in zip(tile.planes, planes).enumerated() {
            let count = tile.format.rowBytes(ofPlane: plane)
            for row in 0..<tile.format.size(ofPlane: plane).height {
                (target.base + row * target.stride + index * count)
                    .copyMemory(from: source.base + row * source.stride, byteCount: count)
            }
        }
    }
}

extension FileStore {
    /// A small file's bytes, which are made now unless they have been kept.
    func bytes(for key: Key, orMake make: () throws -> [UInt8]) rethrows -> [UInt8] {
        if let lease = lease(key), let kept = try? Data(contentsOf: lease.url) {
            return Array(kept)
        }
        let bytes = try make()
        if let draft = try? draft(key),
            (try? Data(bytes).write(to: URL(filePath: draft.path))) != nil
        {
            _ = try? draft.commit()
        }
        return bytes
    }
}

import FoundationEssentials
import HalationCache

/// One frame of a film, in 8-bit sRGB.
public struct Still: Sendable {
    /// What was wrong with the sources that it shows.
    public let warnings: [HalationError]
    private let frame: Frame
    private let inputs: InputGuard

    init(
        frame index: Int, of composition: Composition, workshop: Workshop, group: ThreadGroup
    ) throws {
        let pixels = PixelFormat(.rgb, hasAlpha: composition.isTransparent)
        let log = WorkLog()
        let scheduler = try FrameScheduler(
            composition, frames: index..<index + 1,
            format: FrameFormat(size: composition.size, pixels: pixels, color: .still),
            workshop: workshop, group: group, log: log)
        let result = Result { try scheduler.next() }
        try group.join()
        frame = try result.get()
        warnings = log.warnings
        inputs = InputGuard(composition)
    }

    /// Its size in pixels.
    public var size: Size { frame.format.size }

    /// Red, green, blue and straight alpha for each pixel, row by row from the top.
    public func rgba() throws -> [UInt8] {
        try frame.packedRGBA()
    }

    /// The picture as the bytes of a PNG file.
    public func png() throws -> [UInt8] {
        let target = VideoTarget(
            codec: .png, container: .png, size: size, fps: 1, transfer: .sdr,
            hasAlpha: frame.format.pixels.hasAlpha)
        let encoder = try VideoEncoder(target, settings: EncodingSettings(), threads: 1)
        return try (encoder.encode(frame) + encoder.finish()).flatMap(\.bytes)
    }

    /// Writes a PNG file, which appears whole or not at all. An input of the film is never replaced.
    public func write(to url: URL, replacing replaces: Bool = false) throws {
        try inputs.check([url], replaces: replaces)
        OutputFile.removeLeftovers(beside: url)
        let file = try OutputFile(url, replaces: replaces)
        try file.write(png())
        try file.commit()
    }
}

extension Composition {
    /// Whether the film is to have an alpha channel, where its codec allows one.
    var isTransparent: Bool { timeline.output.background.alpha < 1 }
}

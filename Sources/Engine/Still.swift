import FoundationEssentials
import HalationCache
import HalationPasses

/// One frame of a film, in 8-bit sRGB.
public struct Still: Sendable {
    /// What was wrong with the sources that it shows.
    public let warnings: [HalationError]
    let frame: Frame
    private let composition: Composition
    private let renderer: any Renderer

    init(
        _ frame: Frame, of composition: Composition, renderer: any Renderer,
        warnings: [HalationError] = []
    ) {
        self.frame = frame
        self.composition = composition
        self.renderer = renderer
        self.warnings = warnings
    }

    init(
        frame index: Int, of composition: Composition, from pipeline: FramePipeline,
        resources: EngineResources, group: ThreadGroup
    ) throws {
        let (metrics, renderer) = (pipeline.metrics, try resources.renderer())
        let known = metrics.warnings.all.count
        let course = FramePipeline.Course(interruption: { try group.checkCancellation() })
        let frame = try pipeline.inputs(ofFrame: index, in: composition, on: course)
            .job(in: composition.format(.rgb)).run(on: renderer, metrics: metrics)
        self.init(
            frame, of: composition, renderer: renderer,
            warnings: Array(metrics.warnings.all.dropFirst(known)))
    }

    /// Its size in pixels.
    public var size: Size { frame.format.size }

    /// Red, green, blue and straight alpha for each pixel, row by row from the top.
    public func rgba() throws -> [UInt8] {
        try inRGB().packedRGBA()
    }

    /// The picture as the bytes of a JPEG file, at a quality from 1 to 100.
    public func jpeg(quality: Int = 85) throws -> [UInt8] {
        try renderer.convert(frame, to: .jpeg(size)).jpeg(quality: quality)
    }

    /// The picture as the bytes of a PNG file.
    public func png() throws -> [UInt8] {
        let target = VideoTarget(
            codec: .png, container: .png, size: size, fps: 1, color: ColorPipeline(.sdr),
            hasAlpha: frame.format.pixels.hasAlpha)
        let encoder = try VideoEncoder(target, settings: EncodingSettings(), threads: 1)
        return try (encoder.encode(inRGB()) + encoder.finish()).flatMap(\.bytes)
    }

    /// Writes a PNG file, which appears whole or not at all. An input of the film is never
    /// replaced.
    public func write(to url: URL, replacing replaces: Bool = false) throws {
        try InputGuard(composition).check([url], replaces: replaces)
        OutputFile.removeLeftovers(beside: url)
        let file = try OutputFile(url, replaces: replaces)
        try file.write(png())
        try file.commit()
    }

    /// Another picture, which is about the same film.
    func showing(_ other: Frame) -> Still { Still(other, of: composition, renderer: renderer) }

    private func inRGB() throws -> Frame {
        let pixels = PixelFormat(.rgb, hasAlpha: frame.format.pixels.hasAlpha)
        return try renderer.convert(
            frame, to: FrameFormat(size: size, pixels: pixels, color: .still))
    }
}

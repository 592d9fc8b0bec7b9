import FoundationEssentials
import HalationCache
import HalationPasses

/// One frame of a film, in 8-bit sRGB. The deep formats draw it again in the film's own colours.
public struct Still: Sendable {
    /// An image file format.
    public struct Format: Choice {
        /// Its name, such as `png16`.
        public let name: String

        /// PNG in 8 bits.
        public static let png = Format(name: "png")
        /// PNG in 16 bits, which keeps HDR.
        public static let deepPNG = Format(name: "png16")
        /// JPEG, at quality 92.
        public static let jpeg = Format(name: "jpeg")
        /// WebP in 8 bits.
        public static let webP = Format(name: "webp")
        /// OpenEXR, which keeps HDR as linear light.
        public static let exr = Format(name: "exr")
        /// Every image format.
        public static let allCases = [png, deepPNG, jpeg, webP, exr]

        /// Nil if a file's extension is none of theirs. With no extension, it is PNG.
        package init?(of url: URL) {
            let all: [String: Format] = [
                "": .png, "png": .png, "jpg": .jpeg, "jpeg": .jpeg, "webp": .webP, "exr": .exr,
            ]
            guard let format = all[url.pathExtension.lowercased()] else { return nil }
            self = format
        }

        private init(name: String) {
            self.name = name
        }
    }

    /// What was wrong with the sources that it shows.
    public let warnings: [HalationError]
    let frame: Frame
    private let composition: Composition
    private let renderer: any Renderer
    /// What it was drawn from. A preview's frames keep none.
    private var inputs: FrameInputs?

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
        let inputs = try pipeline.inputs(ofFrame: index, in: composition, on: course)
        let frame = try inputs.job(in: composition.format(.rgb)).run(on: renderer, metrics: metrics)
        self.init(
            frame, of: composition, renderer: renderer,
            warnings: Array(metrics.warnings.all.dropFirst(known)))
        self.inputs = inputs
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

    /// The picture as the bytes of a file.
    public func bytes(in format: Format) throws -> [UInt8] {
        switch format {
        case .deepPNG: try deep().deepPNG()
        case .exr: try deep().exr()
        case .webP: try inRGB().webP()
        case .jpeg:
            try renderer.convert(drawn(as: .jpeg(size)) ?? frame, to: .jpeg(size)).jpeg(quality: 92)
        default: try png()
        }
    }

    /// Writes a file of the kind that its name says, or else a PNG. It appears whole or not at all,
    /// and an input of the film is never replaced.
    public func write(to url: URL, replacing replaces: Bool = false) throws {
        try write(to: url, in: Format(of: url) ?? .png, replacing: replaces)
    }

    /// Writes a file in `format`, whatever its name says. It appears whole or not at all, and an
    /// input of the film is never replaced.
    public func write(to url: URL, in format: Format, replacing replaces: Bool = false) throws {
        try InputGuard(composition).check([url], replaces: replaces)
        OutputFile.removeLeftovers(beside: url)
        let file = try OutputFile(url, replaces: replaces)
        try file.write(bytes(in: format))
        try file.commit()
    }

    /// Another picture, which is about the same film.
    func showing(_ other: Frame) -> Still { Still(other, of: composition, renderer: renderer) }

    private func drawn(as format: FrameFormat) throws -> Frame? {
        try inputs?.job(in: format).run(on: renderer)
    }

    private func deep() throws -> Frame {
        let pixels = PixelFormat(.rgb, depth: 16, hasAlpha: frame.format.pixels.hasAlpha)
        var color = composition.color.space
        color.range = .full
        return try drawn(as: FrameFormat(size: size, pixels: pixels, color: color))
            ?? renderer.convert(frame, to: FrameFormat(size: size, pixels: pixels, color: .still))
    }

    private func inRGB() throws -> Frame {
        let pixels = PixelFormat(.rgb, hasAlpha: frame.format.pixels.hasAlpha)
        return try renderer.convert(
            frame, to: FrameFormat(size: size, pixels: pixels, color: .still))
    }
}

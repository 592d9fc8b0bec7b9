import CHalationLibav
import FoundationEssentials
import HalationCore

/// A picture file that libvips reads: a photograph, a drawing or an animated WebP.
struct Photo {
    struct Options {
        /// How much larger than its own size a drawing is to be.
        var scale = 1.0
        /// Whether to turn it upright, which is otherwise left to the renderer.
        var turns = false
        /// Whether to give what there is of a damaged file.
        var forgives = false
    }

    private let file: InputFile
    private let kind: PhotoFormat
    /// The pages of an animation lie one below another, and can be read only in their order.
    private let image: VipsImage
    private let orientation: Orientation
    /// When each page starts, in milliseconds, and then when the last ends.
    let starts: [Int]

    /// Cameras keep raw samples in a TIFF, of which libvips would read only the thumbnail.
    private static let rawExtensions = ["arw", "cr2", "dng", "nef", "nrw", "pef", "sr2", "srw"]

    /// Reads only its header.
    init(_ file: InputFile, in kind: PhotoFormat, options: Options = Options()) throws {
        guard kind != .tiff || !Self.rawExtensions.contains(file.url.pathExtension.lowercased())
        else {
            throw HalationError(
                .unsupportedMedia, "it is a camera's raw file. Develop it to JPEG or TIFF first.")
        }
        var settings = [
            "fail_on": options.forgives ? "none" : "error",
            "access": options.turns ? "random" : "sequential", "memory": "\(options.turns)",
        ]
        if kind == .webp { settings["n"] = "-1" }
        if kind == .svg { settings["scale"] = "\(options.scale)" }
        let turns = kind == .heif ? MovieBox(file).turnsBesideAlpha : []
        let stored = try VipsImage(
            turns.isEmpty ? file : file.copy(clearing: turns), loader: "\(kind.rawValue)load",
            options: settings)
        (self.file, self.kind) = (file, kind)
        // HEIF counts quarter turns anticlockwise.
        let quarters = turns.first.map { file.bytes(at: $0, count: 1).bigEndian & 3 }
        orientation = Orientation(
            exif: quarters.map { [1, 8, 3, 6][$0] } ?? stored.number("orientation") ?? 1)
        image = try options.turns ? stored.turned(by: orientation) : stored
        let delays = kind == .webp ? image.numbers("delay") : []
        starts =
            delays.count > 1 ? delays.reduce(into: [0]) { $0.append($0[$0.count - 1] + $1) } : []
        try Limits.check(size)
    }

    private var size: Size {
        Size(width: image.size.width, height: image.size.height / max(starts.count - 1, 1))
    }

    private var format: FrameFormat {
        let isGray = !image.hasAlpha && !hasProfile && [.gray, .gray16].contains(image.model)
        let pixels = PixelFormat(
            isGray ? .gray : .rgb, depth: image.isDeep ? 16 : 8,
            hasAlpha: image.hasAlpha && image.model != .cmyk)
        guard let codes = kind.colorCodes(of: file), !hasProfile else {
            return FrameFormat(size: size, pixels: pixels, color: .still)
        }
        var tags = ColorTags(FrameFormat(size: size, pixels: pixels, color: .still))
        tags.primaries = AVColorPrimaries(UInt32(codes.primaries))
        tags.transfer = AVColorTransferCharacteristic(UInt32(codes.transfer))
        return tags.format(size: size, pixels: pixels)
    }

    /// No ICC profile holds HDR. Beside a tag that says so, it is only for older viewers.
    private var hasProfile: Bool {
        let hdr = [AVCOL_TRC_SMPTE2084, AVCOL_TRC_ARIB_STD_B67].map { Int($0.rawValue) }
        return image.has("icc-profile-data")
            && !hdr.contains(kind.colorCodes(of: file)?.transfer ?? 0)
    }

    func info() -> SourceInfo {
        var video = VideoInfo(codec: kind.codec, pixelFormat: format.pixels.name, format: format)
        video.orientation = orientation
        (video.isVector, video.ticksPerSecond) = (kind == .svg, 1_000)
        video.fps = FramePace(runs: [starts.map(Int64.init)], tick: 0.001)?.rate(stated: [])
        var info = SourceInfo(container: kind.container)
        (info.video, info.stamp) = (video, FileStamp(of: file))
        info.duration = video.fps == nil ? nil : starts.last.map { Rational($0, 1_000) }
        if kind == .svg, let warning = SVGLinks.warning(for: file) { info.warnings = [warning] }
        return info
    }

    /// Decodes a page, which must come after any that was decoded before.
    func frame(page: Int = 0) throws -> Frame {
        let (format, size) = (format, size)
        let area = [
            "left": 0, "top": page * size.height, "width": size.width, "height": size.height,
        ]
        let own = try image.applying("extract_area", area.mapValues(String.init), input: "input")
        let isDeep = format.pixels.depth > 8
        let (name, count) =
            format.pixels.model == .gray
            ? (isDeep ? "gray16le" : "gray", 1)
            : format.pixels.hasAlpha
                ? (isDeep ? "rgba64le" : "rgba", 4) : (isDeep ? "rgb48le" : "rgb24", 3)
        return try converted(own, to: format.pixels)
            .applying("extract_band", ["band": "0", "n": "\(count)"])
            .applying("cast", ["format": isDeep ? "ushort" : "uchar"])
            .frame(packed: av_get_pix_fmt(name), planar: format.pixels.libav).shared(as: format)
    }

    /// A picture in sRGB, which is taken for SDR as it is.
    private func converted(_ picture: VipsImage, to pixels: PixelFormat) throws -> VipsImage {
        if hasProfile {
            let options = [
                "output_profile": "srgb", "embedded": "true", "depth": "\(pixels.depth)",
            ]
            return try picture.applying("icc_transform", options)
        }
        guard picture.model == .cmyk else {
            return try pixels.model == .gray
                ? picture
                : picture.applying("colourspace", ["space": pixels.depth > 8 ? "rgb16" : "srgb"])
        }
        // With no profile, inks count as browsers take them: each holds back one light.
        let paper = try picture.applying("invert")
        return try paper.multiplied(by: paper.applying("extract_band", ["band": "3"]))
            .applying("linear", ["a": "\(1 / pixels.maximum)", "b": "0.5"])
    }
}

extension VipsImage {
    fileprivate func turned(by orientation: Orientation) throws -> VipsImage {
        let mirrored =
            try orientation.isMirrored ? applying("flip", ["direction": "horizontal"]) : self
        return try mirrored.applying("rot", ["angle": "d\(orientation.degrees)"])
    }
}

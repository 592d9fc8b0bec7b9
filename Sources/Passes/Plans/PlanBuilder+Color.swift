import Glibc
import HalationCore

// The first and the last stage of the `ColorPipeline`.
extension PlanBuilder {
    /// A source's input transform: from its own RGB to the working space, in straight alpha.
    mutating func inWorkingSpace(_ picture: Picture, of source: SourceView) throws -> Picture {
        let space = source.format.color
        try space.checkIsKnown(hasInputLut: !source.isAsTagged)
        // Linear light was weighted before any curve. Dividing last keeps its look over black.
        let dividesLast = space.transfer == .linear
        var picture = picture
        if source.isPremultiplied, !dividesLast { picture = try step("unpremultiply", on: picture) }
        if space.matrix == .bt2020Constant { picture = try step("constant-luminance", on: picture) }
        if let lut = source.inputLut {
            picture = try applying(EffectUse(lut), to: picture, at: EffectClock(), isSDR: true)
        } else if let camera = source.camera {
            picture = try developed(picture, from: camera, isLimited: space.range == .limited)
        } else {
            picture = try converted(picture, from: space, for: color)
        }
        return try source.isPremultiplied && dividesLast
            ? step("unpremultiply", on: picture) : picture
    }

    /// The picture as an SDR film would show it: in an HDR film, what effects have pushed past
    /// white or out of the gamut is clipped as it is there.
    package func clippedToSDR(_ picture: Picture) throws -> Picture {
        try color.isHDR ? step("clip", on: picture) : picture
    }

    /// The view: from the working space to the frame's own RGB.
    mutating func viewed(_ picture: Picture) throws -> Picture {
        let film = color.space
        let original = picture.original.flatMap {
            $0.source.format.color.hasSameLight(as: film) ? $0 : nil
        }
        var signal = try original?.picture ?? encoded(picture, in: film)
        guard !film.hasSameLight(as: format.color) else { return signal }
        if original?.isWholeFrame != true { signal = try quantized(signal, in: film) }
        return try converted(signal, from: film, for: ColorPipeline(format.color))
    }

    /// From the working space to another's RGB.
    private mutating func encoded(_ picture: Picture, in space: ColorSpace) throws -> Picture {
        guard !space.hasSameLight(as: .still) else { return picture }
        dithers = true
        let matrix = ColorMatrix.converting(.bt709, to: space.primaries)
        let light = try step("matrix", matrix.rows, on: step("to-linear", on: picture))
        return try step("from-linear", on: light, transfer: space.transfer)
    }

    /// What is left of HDR in the ten bits of an export. At the edge of BT.709, one of their steps
    /// is twenty of SDR's.
    private func quantized(_ signal: Picture, in space: ColorSpace) throws -> Picture {
        let format = FrameFormat(
            size: signal.size, pixels: PixelFormat(.yuv, depth: 10), color: space)
        let codes = try step(
            "matrix", ColorMatrix.encoding(format).rows, on: step("clip", on: signal))
        return try step("matrix", ColorMatrix.decoding(format).rows, on: step("round", on: codes))
    }

    /// From a camera's log to the working space. The scene's light is shown as HLG shows it, with
    /// a white card at SDR white, so that it matches a phone's HDR.
    private mutating func developed(
        _ picture: Picture, from camera: Camera, isLimited: Bool
    ) throws -> Picture {
        dithers = true
        let curve = camera.curve
        let codes: SIMD4<Double> =
            isLimited && camera.countsCodes ? SIMD4(876, 64, 0, 0) / 1_023 : [1, 0, 0, 0]
        let scene = try step(
            "camera-log",
            [
                codes, [curve.cut, curve.gain, curve.offset, curve.floor],
                [curve.black, curve.slope, curve.power, curve.lift],
            ],
            on: picture)
        let wide = try step(
            "matrix", ColorMatrix.converting(camera.primaries, to: .bt2020).rows, on: scene)
        var (light, space) = (try step("scene-to-display", on: wide), ColorSpace.video(.pq))
        let peak = pow(curve.brightest, 1.2)
        if color.isHDR {
            let peaks = [peak, space.peak / ColorSpace.referenceWhite].map { SIMD4($0, 0, 0, 0) }
            light = try step("tone-map", peaks, on: light)
        } else {
            space.peak = peak * ColorSpace.referenceWhite
        }
        return try working(light, of: space, for: color)
    }

    /// From RGB in a space to the working space of a film.
    private mutating func converted(
        _ picture: Picture, from source: ColorSpace, for film: ColorPipeline
    ) throws -> Picture {
        var (picture, source) = (picture, source)
        if source.isCompanded, source.transfer == .linear {
            source.transfer = .sdr
        } else if source.isCompanded {
            picture = try step("to-linear", on: picture)
        }
        source.isCompanded = false
        guard !source.hasSameLight(as: .still) else { return picture }
        dithers = true
        let light = try step("to-linear", on: picture, transfer: source.transfer)
        return try working(light, of: source, for: film)
    }

    /// From a space's linear light to the working space, tone-mapped in the film's own primaries
    /// if it is too bright for the film.
    private func working(
        _ light: Picture, of source: ColorSpace, for film: ColorPipeline
    ) throws -> Picture {
        var (light, source) = (light, source)
        func move(to primaries: Primaries) throws {
            if let matrix = ColorMatrix.converting(source, to: primaries) {
                light = try step("matrix", matrix.rows, on: light)
            }
            (source.matrix, source.primaries) = (.bt709, primaries)
        }
        if film.toneMaps(source) {
            try move(to: film.space.primaries)
            let peaks = [source, film.space].map {
                SIMD4($0.brightest / ColorSpace.referenceWhite, 0, 0, 0)
            }
            light = try step("tone-map", peaks, on: light)
        }
        try move(to: .bt709)
        return try step("from-linear", on: light)
    }
}

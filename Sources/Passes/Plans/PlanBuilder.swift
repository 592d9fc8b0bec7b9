import HalationCore
import HalationEffects

/// Builds a frame's plan from pictures, and cuts it into as few passes as it can. A pass ends
/// only where something reads a picture's neighbouring pixels, or reads it from two places.
package struct PlanBuilder {
    let format: FrameFormat
    let color: ColorPipeline
    let sourceCount: Int
    var images: [EffectImage] = []
    var passes: [Pass] = []
    /// Whether anything so far makes values that lie between those of 8 bits.
    var dithers = false
    /// The buffers that the last effect with feedback leaves for the next frame, by their names.
    var feedback: [String: Int] = [:]

    /// A builder for a frame in `format` that is made from `sourceCount` source frames. Without
    /// `color`, the film is in the format's own space.
    package init(format: FrameFormat, color: ColorPipeline? = nil, sourceCount: Int = 1) {
        self.format = format
        self.color = color ?? ColorPipeline(format.color)
        self.sourceCount = sourceCount
    }

    /// Ends the plan with a pass that writes `picture` as the frame. If the plan `mayHandOn` a
    /// source frame that is the picture already, it has no passes.
    package consuming func finish(_ picture: Picture, mayHandOn: Bool = false) throws -> FramePlan {
        if mayHandOn, let original = picture.original, original.isWholeFrame,
            original.source.format.color.hasSameLight(as: color.space),
            original.source.format.canStandIn(for: format)
        {
            return FramePlan(passes: [], format: format, untouchedSource: original.source.index)
        }
        let encoding = ColorMatrix.encoding(format).rows + [[format.pixels.maximum, 0, 0, 0]]
        let encoded = try step("encode", encoding, on: viewed(picture))
        passes.append(Pass(drawing: encoded, size: format.size, premultiplies: false))
        return FramePlan(
            passes: passes, format: format, dithers: dithers && format.pixels.depth == 8,
            images: images)
    }

    /// The index of a buffer that holds the picture, which is drawn now unless it is one already.
    mutating func buffer(
        of picture: Picture, alpha: Program.Alpha = .weight, isFloat: Bool = false
    ) -> Int {
        if alpha == .weight, case .stream(let stream) = picture.recipe,
            case .buffer(let index) = stream.image,
            stream == Stream(.buffer(index), size: passes[index].size)
        {
            return index
        }
        var pass = Pass(drawing: picture, size: picture.size, premultiplies: alpha == .weight)
        pass.isFloat = isFloat
        return passes.indexAppendingIfAbsent(pass)
    }

    /// The picture in a buffer, as a shader reads it.
    mutating func texture(
        of picture: Picture, alpha: Program.Alpha = .weight, isFloat: Bool = false
    ) -> Picture.Input {
        .texture(
            buffer: buffer(of: picture, alpha: alpha, isFloat: isFloat), size: picture.size,
            bounds: picture.bounds, alpha: alpha)
    }

    /// The picture, drawn into a buffer.
    mutating func stored(_ picture: Picture) -> Picture {
        var result = picture
        result.recipe = .stream(Stream(.buffer(buffer(of: picture)), size: picture.size))
        return result
    }

    /// The picture in a form that one pass can work out in several places.
    package mutating func reusable(_ picture: Picture, mayFuse: Bool = true) -> Picture {
        mayFuse && picture.imageCount <= 4 && picture.callCount <= 24 ? picture : stored(picture)
    }

    /// What reading a texture gives on `size` pixels, over `bounds` of which its `uv` runs.
    func picture(of texture: Picture.Input, size: Size, bounds: Rectangle? = nil) throws -> Picture
    {
        var call = try core("shift", [])
        call.inputs = [("source", texture)]
        return Picture(size: size, bounds: bounds ?? Rectangle(size), recipe: .call(call))
    }

    /// The picture on other pixels, with its edges extended.
    mutating func resampled(_ picture: Picture, across: Axis, down: Axis) -> Picture {
        // A second filter replaces the first, which is sound unless that one blurs or enlarges.
        let isReplaceable = picture.plainStream.map { stream in
            [(stream.across, across), (stream.down, down)].allSatisfy { first, second in
                if case .gaussian = first.kernel { return false }
                if case .gaussian = second.kernel { return false }
                return abs(first.step) == 1 && first.kernel == .linear
                    || second.kernel == .tent && first.kernel == .cubic && abs(first.step) >= 1
            }
        }
        return (isReplaceable == true ? picture : stored(picture)).restreamed(
            across: across, down: down)
    }

    /// One of the engine's own per-pixel steps, none of which changes an alpha of 1.
    func step(
        _ name: String, _ arguments: [SIMD4<Double>] = [], on picture: Picture,
        transfer: Transfer = .sdr, commutesWithFilters: Bool = false
    ) throws -> Picture {
        var call = try core(name, arguments)
        call.pixel = picture
        call.color.transfer = transfer
        call.commutesWithFilters = commutesWithFilters
        var result = picture
        result.recipe = .call(call)
        return result
    }

    /// One of the engine's steps that has two pictures. `alpha` says what they hold.
    mutating func joining(
        _ first: Picture, _ second: Picture, by name: String, _ arguments: [SIMD4<Double>] = [],
        alpha: Program.Alpha = .weight
    ) throws -> Picture {
        var pictures = [first, second]
        for index in pictures.indices where pictures[index].imageCount > Limits.imagesInPass / 2 {
            let own = pictures[index]
            pictures[index] = try picture(
                of: texture(of: own, alpha: alpha), size: own.size, bounds: own.bounds)
        }
        var call = try core(name, arguments)
        call.inputs = [("below", .fused(pictures[0])), ("source", .fused(pictures[1]))]
        return Picture(size: second.size, bounds: second.bounds, recipe: .call(call))
    }

    /// A call of one of the files in `Shaders/core`, which is yet to be given its pictures.
    func core(_ name: String, _ arguments: [SIMD4<Double>]) throws -> Picture.Call {
        let file = try BuiltInShaders.core(name)
        return Picture.Call(
            file: file, function: file.entry, arguments: arguments,
            color: Program.ColorContext(isInputHDR: color.isHDR))
    }
}

extension FrameFormat {
    /// Whether an encoder takes its frames as it does another's, but for how chroma is packed.
    fileprivate func canStandIn(for other: FrameFormat) -> Bool {
        var own = self
        own.color.peak = other.color.peak
        own.pixels.isSemiPlanar = other.pixels.isSemiPlanar
        if !pixels.hasAlpha { own.color.alpha = other.color.alpha }
        return own == other
    }
}

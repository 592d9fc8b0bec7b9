import HalationCore

/// Builds a frame's plan from pictures, and cuts it into as few passes as it can. A pass ends
/// only where something reads a picture's neighbouring pixels, or reads it from two places.
package struct PlanBuilder {
    let format: FrameFormat
    let sourceCount: Int
    var images: [EffectImage] = []
    var passes: [Pass] = []
    var dithers = false

    /// The fewest samplers that Vulkan promises a shader.
    static let imageLimit = 16

    /// A builder for a frame in `format`, whose colour space the effects work in, that is made
    /// from `sourceCount` source frames.
    package init(format: FrameFormat, sourceCount: Int = 1) {
        self.format = format
        self.sourceCount = sourceCount
    }

    /// Ends the plan with a pass that writes `picture` as the frame.
    package consuming func finish(_ picture: Picture) throws -> FramePlan {
        let encoding = ColorMatrix.encoding(format)
        let encoded = try step(
            "encode", encoding.rows + [[format.pixels.maximum, 0, 0, 0]], on: picture)
        passes.append(Pass(drawing: encoded, size: format.size, premultiplies: false))
        return FramePlan(
            passes: passes, format: format, dithers: dithers && format.pixels.depth == 8,
            images: images)
    }

    /// A plan that hands on the first source frame as it is.
    package static func untouched(_ format: FrameFormat) -> FramePlan {
        FramePlan(passes: [], format: format)
    }

    /// The index of a buffer that holds the picture, which is drawn now unless it is one already.
    mutating func buffer(of picture: Picture, alpha: Program.Alpha = .weight) -> Int {
        if alpha == .weight, case .stream(let stream) = picture.recipe,
            case .buffer(let index) = stream.image,
            stream == Stream(.buffer(index), size: passes[index].size)
        {
            return index
        }
        return passes.indexAppendingIfAbsent(
            Pass(drawing: picture, size: picture.size, premultiplies: alpha == .weight))
    }

    /// The picture, drawn into a buffer.
    mutating func stored(_ picture: Picture) -> Picture {
        var result = picture
        result.recipe = .stream(Stream(.buffer(buffer(of: picture)), size: picture.size))
        return result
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

    /// One of the engine's own per-pixel steps, none of which changes alpha from 1.
    func step(
        _ name: String, _ arguments: [SIMD4<Double>] = [], on picture: Picture,
        transfer: Transfer? = nil, commutesWithFilters: Bool = false
    ) throws -> Picture {
        var call = try core(name, arguments)
        call.pixel = picture
        call.transfer = transfer ?? call.transfer
        call.commutesWithFilters = commutesWithFilters
        var result = picture
        result.recipe = .call(call)
        return result
    }

    func core(_ name: String, _ arguments: [SIMD4<Double>]) throws -> Picture.Call {
        let file = try BuiltInShaders.core(name)
        return Picture.Call(
            file: file, function: file.entry, arguments: arguments,
            transfer: format.color.transfer)
    }
}

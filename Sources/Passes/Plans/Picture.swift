import HalationCore
import HalationEffects

/// A recipe for a picture, in straight alpha. Nothing is drawn until a pass needs its pixels,
/// and so everything in one recipe fuses into one dispatch.
package struct Picture: Sendable {
    indirect enum Recipe: Sendable {
        case stream(Stream)
        case call(Call)
    }

    /// One function of an effect file, and what it reads.
    struct Call: Sendable {
        var file: EffectFile
        var function: String
        var arguments: [SIMD4<Double>]
        /// The arguments that are likely to differ in the next frame.
        var changingArguments: [Int] = []
        /// The argument that holds two corners in the picture's own pixels, if one does.
        var areaArgument: Int?
        var color: Program.ColorContext
        var clock = EffectClock()
        var table: LookupTable?
        /// The argument of a `color` function.
        var pixel: Picture?
        var inputs: [(name: String, input: Input)] = []
        /// The mipmaps of those of its inputs that need them.
        var levels: [(name: String, levels: Levels)] = []
        /// Whether filtering its input gives the same as filtering its result.
        var commutesWithFilters = false
        var isClear = false
    }

    indirect enum Input: Sendable {
        /// A picture that is read in place. Its first pixel lies at `origin`.
        case fused(Picture, origin: SIMD2<Int> = .zero)
        /// A buffer that is read anywhere. `bounds` is where `uv` runs from 0 to 1 in it.
        case texture(buffer: Int, size: Size, bounds: Rectangle, alpha: Program.Alpha = .weight)
    }

    /// A buffer that holds a picture's smaller levels.
    struct Levels: Sendable {
        let buffer: Int
        let size: Size
        /// The size of level 0, and where `uv` runs from 0 to 1 in that.
        let fullSize: Size
        let bounds: Rectangle
        let alpha: Program.Alpha
    }

    /// A source's picture before its input transform. An output in the source's own space takes
    /// this, and so spares the way to the working space and back.
    final class Original: Sendable {
        let picture: Picture
        let source: SourceView
        /// Whether it is the source's frame, pixel for pixel.
        let isWholeFrame: Bool

        init(_ picture: Picture, of source: SourceView, isWholeFrame: Bool) {
            self.picture = picture
            self.source = source
            self.isWholeFrame = isWholeFrame
        }
    }

    /// The pixels that it has.
    package let size: Size
    /// The clip's rectangle among those pixels. It is larger where the frame cuts the clip off.
    package var bounds: Rectangle
    var recipe: Recipe {
        didSet { original = nil }
    }
    /// Whether alpha is known to be 1 everywhere.
    package internal(set) var isOpaque = false
    /// Whether it is the colour `transparent`.
    var isClear: Bool {
        guard case .call(let call) = recipe else { return false }
        return call.isClear
    }

    /// Set for as long as the picture is no more than a source's, in the working space.
    var original: Original?

    /// How many images a pass that draws it has to bind, counting four planes for a frame.
    var imageCount: Int {
        switch recipe {
        case .stream(let stream):
            if case .frame = stream.image { 4 } else { 1 }
        case .call(let call):
            call.inputs.reduce((call.pixel?.imageCount ?? 0) + call.levels.count) { count, item in
                if case .fused(let picture, _) = item.input {
                    count + picture.imageCount
                } else {
                    count + 1
                }
            }
        }
    }

    /// How many steps its recipe has.
    var callCount: Int {
        guard case .call(let call) = recipe else { return 0 }
        return call.inputs.reduce(1 + (call.pixel?.callCount ?? 0)) { count, item in
            if case .fused(let picture, _) = item.input { count + picture.callCount } else { count }
        }
    }

    /// The stream that this picture is, if no more than a matrix stands in between.
    var plainStream: Stream? {
        switch recipe {
        case .stream(let stream): stream
        case .call(let call): call.commutesWithFilters ? call.pixel?.plainStream : nil
        }
    }

    /// The same picture on other pixels, straight from its image. `plainStream` must not be nil.
    func restreamed(across: Axis, down: Axis) -> Picture {
        var recipe = recipe
        switch recipe {
        case .stream(var stream):
            stream.across = stream.across.followed(by: across)
            stream.down = stream.down.followed(by: down)
            recipe = .stream(stream)
        case .call(var call):
            call.pixel = call.pixel?.restreamed(across: across, down: down)
            recipe = .call(call)
        }
        let (start, step) = (SIMD2(across.start, down.start), SIMD2(across.step, down.step))
        return Picture(
            size: Size(width: across.count, height: down.count),
            bounds: Rectangle(origin: (bounds.origin - start) / step, extent: bounds.extent / step),
            recipe: recipe, isOpaque: isOpaque)
    }
}

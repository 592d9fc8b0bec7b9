import Glibc
import HalationCore
import HalationEffects

extension PlanBuilder {
    /// `picture`, with its first pixel at `origin`, drawn over `below`.
    /// `blend` is the name of one of the modes in `composite.glsl`.
    package mutating func compositing(
        _ picture: Picture, at origin: SIMD2<Int>, over below: Picture, opacity: Double = 1,
        blend: String = "normal"
    ) throws -> Picture {
        let area = picture.bounds.moved(by: SIMD2(origin))
        let fills = origin == .zero && picture.size == below.size && area.contains(below.bounds)
        let isPlain = opacity == 1 && blend == "normal"
        if fills, isPlain, picture.bounds == below.bounds,
            picture.isOpaque || (below.isClear && picture.original != nil)
        {
            return picture
        }
        dithers = dithers || !isPlain
        var call = try core(
            fills && blend == "normal" ? "cover" : "composite", [[opacity, 0, 0, 0]])
        // Any other opacity is most often a part of a fade.
        if opacity != 1 { call.changingArguments = [0] }
        if let mode = call.file.parameters.last, !mode.menu.isEmpty {
            // The picture's own pixels bound it too, where the frame has cut it off.
            let low = pointwiseMax(area.origin, SIMD2(origin))
            let high = pointwiseMin(area.end, SIMD2(origin) + picture.size.vector)
            call.areaArgument = call.arguments.count
            call.arguments.append(SIMD4(lowHalf: low, highHalf: high))
            call.arguments += try mode.slots(of: ParameterValue(blend))
        }
        let top = picture.imageCount > Limits.imagesInPass / 2 ? stored(picture) : picture
        let bottom = top.imageCount + below.imageCount > Limits.imagesInPass ? stored(below) : below
        call.inputs = [("below", .fused(bottom)), ("source", .fused(top, origin: origin))]
        return Picture(
            size: below.size, bounds: below.bounds, recipe: .call(call), isOpaque: below.isOpaque)
    }

    /// The picture turned clockwise about `pivot`, on `size` pixels among which the pivot lands
    /// on `target`. Its edges are smooth, and all around it is clear.
    package mutating func rotating(
        _ picture: Picture, by degrees: Double, about pivot: SIMD2<Double>,
        to target: SIMD2<Double>, size: Size
    ) throws -> Picture {
        dithers = true
        let angle = degrees * .pi / 180
        var call = try core(
            "rotate",
            [
                [cos(angle), sin(angle), 0, 0], SIMD4(lowHalf: target, highHalf: .zero),
                SIMD4(lowHalf: pivot - picture.bounds.origin, highHalf: .zero),
                SIMD4(lowHalf: picture.bounds.extent, highHalf: .zero),
            ])
        call.inputs = [("source", texture(of: picture))]
        return Picture(size: size, bounds: Rectangle(size), recipe: .call(call))
    }
}

import Glibc
import HalationCore

// A coverage is a picture whose red is 1 where a mask holds and 0 elsewhere.
extension PlanBuilder {
    /// The union of some masks, times a strength. `window` is what the picture's bounds show of the
    /// source, in the masks' lengths.
    package mutating func coverage(
        of masks: [MaskUse], on picture: Picture, window: Rectangle, strength: Double = 1
    ) throws -> Picture {
        dithers = true
        let parts = try masks.map { try coverage(of: $0, on: picture, window: window) }
        let whole =
            try parts.first ?? self.picture(of: .white, size: picture.size, bounds: picture.bounds)
        let union = try parts.dropFirst().reduce(whole) { try joining($0, $1, by: "mask-union") }
        return strength == 1
            ? union : try shaping(union, by: "mask-level", [[strength, 0, 0, 0]], isMoving: true)
    }

    /// `changed` where a coverage holds, and `original` elsewhere. Neither is worked out where it
    /// does not show.
    package mutating func mixing(
        _ changed: Picture, into original: Picture, by coverage: Picture
    ) throws -> Picture {
        let coverage = reusable(coverage)
        let parts = try [(original, 1.0), (changed, 0.0)].map {
            try joining(coverage, $0, by: "mask-weigh", [[$1, 0, 0, 0]])
        }
        var sum = try joining(parts[0], parts[1], by: "mask-sum", alpha: .data)
        (sum.bounds, sum.isOpaque) = (original.bounds, original.isOpaque && changed.isOpaque)
        return sum
    }

    /// The picture where a coverage holds, and clear elsewhere.
    package mutating func keeping(_ picture: Picture, within coverage: Picture) throws -> Picture {
        try joining(coverage, picture, by: "mask-clip")
    }

    private mutating func coverage(
        of mask: MaskUse, on picture: Picture, window: Rectangle
    ) throws -> Picture {
        let map = SIMD4(lowHalf: window.extent, highHalf: window.origin)
        let pixel = (window.extent / picture.bounds.extent).max()
        let edge = SIMD4(-pixel / 2, mask.feather + pixel / 2, 0, 0)
        // Red carries the distance to a figure, which is below 0 inside it.
        let blank = Picture(
            size: picture.size, bounds: picture.bounds,
            recipe: .call(try core("solid", [[1e3, 0, 0, 1]])))
        func shape(
            _ picture: Picture, _ name: String, _ arguments: SIMD4<Double>...
        ) throws -> Picture {
            try shaping(picture, by: name, arguments, isMoving: mask.isMoving)
        }
        var result: Picture
        switch mask.form {
        case .shape(let isEllipse, let center, let size, let degrees):
            let turn = SIMD4(
                cos(degrees * .pi / 180), sin(degrees * .pi / 180), isEllipse ? 1 : 0, 0)
            let place = SIMD4(lowHalf: center, highHalf: pointwiseMax(size / 2, [1e-6, 1e-6]))
            result = try shape(shape(blank, "mask-shape", map, place, turn), "mask-edge", edge)
        case .polygon(let corners):
            result = try zip(corners, corners.dropFirst() + corners.prefix(1)).reduce(blank) {
                try shape($0, "mask-side", map, SIMD4(lowHalf: $1.0, highHalf: $1.1))
            }
            result = try shape(result, "mask-edge", edge)
        case .color(let color, let tolerance):
            result = try shape(picture, "mask-color", color.components, [tolerance, 0, 0, 0])
        case .matte(let matte):
            result = try step("mask-matte", on: matte)
        }
        switch mask.form {
        case .color, .matte: result = blurred(result, sigma: mask.feather / pixel / 3)
        default: break
        }
        result.isOpaque = true
        return mask.isInverted ? try step("mask-level", [[-1, 1, 0, 0]], on: result) : result
    }

    private func shaping(
        _ picture: Picture, by name: String, _ arguments: [SIMD4<Double>], isMoving: Bool
    ) throws -> Picture {
        var result = try step(name, arguments, on: picture)
        if isMoving, case .call(var call) = result.recipe {
            call.changingArguments = Array(arguments.indices)
            result.recipe = .call(call)
        }
        return result
    }
}

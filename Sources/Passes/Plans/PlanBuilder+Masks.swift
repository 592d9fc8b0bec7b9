import Glibc
import HalationCore

/// One mask in one frame. Lengths count the uncropped source's shorter side as 1.
package struct MaskUse {
    package enum Form {
        case shape(isEllipse: Bool, center: SIMD2<Double>, size: SIMD2<Double>, degrees: Double)
        case polygon([SIMD2<Double>])
        case color(Color, tolerance: Double)
        /// On the pixels of the picture that it masks.
        case matte(Picture)
    }

    let form: Form
    let feather: Double
    let isInverted: Bool
    let isMoving: Bool

    package init(_ form: Form, feather: Double, isInverted: Bool, isMoving: Bool) {
        (self.form, self.feather, self.isInverted, self.isMoving) = (
            form, feather, isInverted, isMoving
        )
    }
}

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
        let coverage = forked(coverage)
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

    /// The picture in a form that one pass can work out in several places.
    package mutating func forked(_ picture: Picture, mayFuse: Bool = true) -> Picture {
        mayFuse && picture.imageCount <= 4 && picture.callCount <= 24 ? picture : stored(picture)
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
}

extension Picture {
    /// How many steps its recipe has.
    fileprivate var callCount: Int {
        guard case .call(let call) = recipe else { return 0 }
        return call.inputs.reduce(1 + (call.pixel?.callCount ?? 0)) { count, item in
            if case .fused(let picture, _) = item.input { count + picture.callCount } else { count }
        }
    }
}

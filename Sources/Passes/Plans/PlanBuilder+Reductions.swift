import HalationCore
import HalationEffects

// The order of every sum is fixed, so the results are the same on every run.
extension PlanBuilder {
    /// How many pixels one pass of `reduce.glsl` joins.
    private static let span = 16

    /// One pixel with the mean, the least or the most of each of a texture's four numbers.
    mutating func reduced(
        _ texture: Picture.Input, by reduction: EffectPass.Reduction
    ) throws -> Picture.Input {
        guard case .texture(_, let size, _, _) = texture else { return texture }
        let sides = reduction == .mean ? 1 / size.vector : .one
        // Going down first, the largest pass reads whole rows.
        let row = try reduced(texture, along: 1, by: reduction, weight: sides.y)
        return try reduced(row, along: 0, by: reduction, weight: sides.x)
    }

    /// A row with the fraction of a texture's pixels in each bin, for each of its four numbers.
    mutating func histogram(of texture: Picture.Input, bins: Int) throws -> Picture.Input {
        guard case .texture(_, let whole, _, _) = texture else { return texture }
        let size = Size(width: bins, height: whole.height.dividedRoundingUp(by: Pass.histogramRows))
        var pass = Pass(
            drawing: try picture(of: texture, size: size), size: size, premultiplies: false)
        (pass.work, pass.isFloat) = (.counting, true)
        let counts = Picture.Input.texture(
            buffer: passes.indexAppendingIfAbsent(pass), size: size, bounds: Rectangle(size),
            alpha: .data)
        return try reduced(counts, along: 1, by: .mean, weight: 1 / Double(whole.area))
    }

    /// Joins all the pixels along one axis, and multiplies the result by a weight.
    private mutating func reduced(
        _ input: Picture.Input, along axis: Int, by reduction: EffectPass.Reduction, weight: Double
    ) throws -> Picture.Input {
        guard case .texture(_, let size, _, _) = input else { return input }
        var (sides, direction) = (size.sides, SIMD4<Double>.zero)
        (sides[axis], direction[axis]) = (sides[axis].dividedRoundingUp(by: Self.span), 1)
        let isLast = sides[axis] == 1
        let operation = EffectPass.Reduction.allCases.firstIndex(of: reduction) ?? 0
        var call = try core(
            "reduce",
            [
                direction, SIMD4(lowHalf: size.vector, highHalf: .zero),
                [Double(operation), 0, 0, 0], [isLast ? weight : 1, 0, 0, 0],
            ])
        call.inputs = [("source", input)]
        let smaller = texture(
            of: Picture(size: Size(sides), bounds: Rectangle(Size(sides)), recipe: .call(call)),
            alpha: .data, isFloat: true)
        return try isLast ? smaller : reduced(smaller, along: axis, by: reduction, weight: weight)
    }
}

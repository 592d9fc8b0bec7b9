import HalationCore

extension PlanBuilder {
    /// The smaller levels of a texture, stacked as `levels.glsl` reads them. Each is half as large
    /// as the last, rounded down. A texture of one pixel has none.
    mutating func levels(of texture: Picture.Input, repeats: Bool) throws -> Picture.Levels? {
        guard case .texture(let first, let size, let bounds, let alpha) = texture else {
            return nil
        }
        // The border of a picture that repeats is no part of it.
        let whole = repeats ? bounds : Rectangle(size)
        let fullSize = Size(SIMD2(whole.extent))
        // Premultiplied colours are averaged as they are.
        let reading: Program.Alpha = alpha == .straight ? .straight : .data
        var larger = Picture.Input.texture(buffer: first, size: size, bounds: whole, alpha: reading)
        var levels: [(buffer: Int, size: Size)] = []
        while case let sides = fullSize.sides &>> (levels.count + 1), sides.max() > 0 {
            let size = Size(pointwiseMax(sides, .one))
            let level = buffer(of: try picture(of: larger, size: size), alpha: .data)
            levels.append((level, size))
            larger = .texture(buffer: level, size: size, bounds: Rectangle(size), alpha: reading)
        }
        var stack: (buffer: Int, size: Size)?
        for (index, level) in levels.enumerated().reversed() {
            let rows = (fullSize.height >> index) - (fullSize.height >> (index + 1)) + 3
            let size = Size(width: level.size.width + 2, height: rows + (stack?.size.height ?? 0))
            var call = try core(
                "stack",
                [
                    SIMD4(lowHalf: level.size.vector, highHalf: .zero), [Double(rows), 0, 0, 0],
                    [repeats ? 1 : 0, 0, 0, 0],
                ])
            let (rest, below) = (
                stack ?? level, Rectangle(origin: [0, Double(-rows)], extent: size.vector)
            )
            call.inputs = [
                (
                    "source",
                    .texture(
                        buffer: level.buffer, size: level.size, bounds: Rectangle(level.size),
                        alpha: .data)
                ),
                (
                    "below",
                    .texture(buffer: rest.buffer, size: rest.size, bounds: below, alpha: .data)
                ),
            ]
            let picture = Picture(size: size, bounds: Rectangle(size), recipe: .call(call))
            stack = (buffer(of: picture, alpha: .data), size)
        }
        return stack.map {
            Picture.Levels(
                buffer: $0.buffer, size: $0.size, fullSize: fullSize,
                bounds: bounds.moved(by: -whole.origin), alpha: alpha)
        }
    }
}

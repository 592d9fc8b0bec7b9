import HalationCore

/// The edge of what a bitmap covers, as polygons in its pixels.
struct Silhouette {
    /// Holes run the other way round.
    let polygons: [[SIMD2<Double>]]

    /// The alpha at the edge.
    private static let level: Float = 0.5

    /// Traces it by marching squares, whose corners are the centres of the pixels.
    init(of bitmap: ColorBitmap) {
        // A side of a square is known by the sum of its two corners.
        var steps: [SIMD2<Int>: (point: SIMD2<Double>, next: SIMD2<Int>)] = [:]
        var starts: [SIMD2<Int>] = []
        for y in -1..<bitmap.size.height {
            for x in -1..<bitmap.size.width {
                let corners = [SIMD2(x, y), SIMD2(x + 1, y), SIMD2(x + 1, y + 1), SIMD2(x, y + 1)]
                let heights = corners.map { bitmap[$0].w - Self.level }
                for side in 0..<4 where heights[side] >= 0 && heights[(side + 1) % 4] < 0 {
                    // The edge leaves across this side, and comes back across the next that rises.
                    let end = (side + 1) % 4
                    var inside = end
                    while heights[inside] < 0 { inside = (inside + 1) % 4 }
                    let fraction = Double(heights[side] / (heights[side] - heights[end]))
                    let (from, to) = (SIMD2<Double>(corners[side]), SIMD2<Double>(corners[end]))
                    let key = corners[side] &+ corners[end]
                    steps[key] = (
                        from + (to - from) * fraction + 0.5,
                        corners[inside] &+ corners[(inside + 3) % 4]
                    )
                    starts.append(key)
                }
            }
        }
        polygons = starts.compactMap { start in
            var (polygon, key) = ([SIMD2<Double>](), start)
            while let step = steps.removeValue(forKey: key) {
                polygon.append(step.point)
                key = step.next
            }
            return polygon.isEmpty ? nil : polygon
        }
    }

    /// The moments of its area, by Green's theorem.
    var moments: Moments {
        var moments = Moments()
        for polygon in polygons {
            for (one, other) in zip(polygon, polygon.dropFirst() + polygon.prefix(1)) {
                let cross = one.x * other.y - other.x * one.y
                let squares: SIMD2<Double> = one * one + one * other + other * other
                moments.weight += cross / 2
                moments.sum += (one + other) * (cross / 6)
                moments.squares += squares * (cross / 12)
            }
        }
        return moments
    }
}

/// The moments of a shape up to the second, which tell where it lies and how large it is.
struct Moments {
    var weight = 0.0
    var sum = SIMD2<Double>.zero
    var squares = SIMD2<Double>.zero

    var centre: SIMD2<Double> { sum / weight }
    var variance: SIMD2<Double> { squares / weight - centre * centre }

    mutating func add(_ point: SIMD2<Double>, weight: Double) {
        self.weight += weight
        sum += point * weight
        squares += point * point * weight
    }
}

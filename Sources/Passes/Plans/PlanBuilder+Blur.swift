import HalationCore

extension PlanBuilder {
    /// Small pictures keep this many pixels beyond each edge, made from the extended edge of the
    /// large one. The outermost then is that edge itself, so extending it further is exact.
    private static let margin = 2

    /// A Gaussian blur whose cost does not grow with `sigma`, which is in the picture's pixels.
    ///
    /// The picture is shrunk until sigma is only a few pixels, blurred there, and enlarged again.
    /// That stays within 2 code values of a true Gaussian.
    mutating func blurred(_ picture: Picture, sigma: Double) -> Picture {
        // Below this, a neighbour's weight is less than one code value in a thousand.
        guard sigma > 0.25 else { return picture }
        let sigma = min(sigma, Double(Limits.pictureSide))
        var small = picture
        var (factor, start, variance) = (1.0, 0.0, sigma * sigma)
        while let step = [4, 2].first(where: {
            Self.allows(shrinking: factor * Double($0), for: sigma)
        }) {
            let axes = [small.size.width, small.size.height].map { side in
                Axis(
                    count: side.dividedRoundingUp(by: step) + 2 * Self.margin,
                    start: Double(-Self.margin * step), step: Double(step), kernel: .tent)
            }
            small = stored(resampled(small, across: axes[0], down: axes[1]))
            start -= Double(Self.margin * step) * factor
            variance -= Self.varianceOfTent(reaching: Double(step)) * factor * factor
            factor *= Double(step)
        }
        // Enlarging blurs too, and variances add. Most of its error would come from the two axes
        // together, so the blur across also doubles the columns.
        let stretch = SIMD2(factor > 2 ? factor / 2 : factor, factor)
        let kernels = [stretch.x, stretch.y].map { stretch in
            let rest = variance - (stretch > 1 ? Self.varianceOfTent(reaching: stretch) : 0)
            return Axis.Kernel.gaussian(sigma: rest.squareRoot() / factor)
        }
        let (columns, rows) = (Axis(count: small.size.width), Axis(count: small.size.height))
        let finer = Axis(
            count: columns.count * Int(factor / stretch.x), step: stretch.x / factor,
            kernel: kernels[0])
        small = resampled(small, across: columns, down: Axis(count: rows.count, kernel: kernels[1]))
        small = resampled(small, across: finer, down: rows)
        guard factor > 1 else { return small }
        var result = resampled(
            small,
            across: Axis(count: picture.size.width, start: -start / stretch.x, step: 1 / stretch.x),
            down: Axis(count: picture.size.height, start: -start / stretch.y, step: 1 / stretch.y))
        result.bounds = picture.bounds
        return result
    }

    /// Enlarging is linear between pixels, and its error on a curve grows with the factor.
    private static func allows(shrinking factor: Double, for sigma: Double) -> Bool {
        sigma / factor >= (factor <= 4 ? 2 : 3)
    }

    /// The variance of a triangle of weights that is centred between two pixels.
    private static func varianceOfTent(reaching reach: Double) -> Double {
        (2 * reach * reach + 1) / 12
    }
}

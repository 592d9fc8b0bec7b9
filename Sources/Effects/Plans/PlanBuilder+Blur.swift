import HalationCore

extension PlanBuilder {
    /// Small pictures keep this many pixels beyond each edge, made from the extended edge of the
    /// large one. The outermost then is that edge itself, so extending it further is exact.
    private static let margin = 2

    /// A Gaussian blur whose cost does not grow with `sigma`, which is in the picture's pixels.
    ///
    /// The picture is shrunk until sigma is between 2 and 4, blurred there, and enlarged again.
    /// That stays within 1.5 code values of a true Gaussian.
    mutating func blurred(_ picture: Picture, sigma: Double) -> Picture {
        // Below this, a neighbour's weight is less than one code value in a thousand.
        guard sigma > 0.25 else { return picture }
        let sigma = min(sigma, Double(Limits.pictureSide))
        var small = picture
        var (factor, start, variance) = (1.0, 0.0, sigma * sigma)
        while sigma / factor >= 4 {
            let step = sigma / factor >= 8 ? 4 : 2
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
        // Shrinking and enlarging blur too, and variances add.
        if factor > 1 { variance -= Self.varianceOfTent(reaching: factor) }
        let gaussian = Axis.Kernel.gaussian(sigma: variance.squareRoot() / factor)
        let (across, down) = (Axis(count: small.size.width), Axis(count: small.size.height))
        small = resampled(small, across: across, down: Axis(count: down.count, kernel: gaussian))
        small = resampled(small, across: Axis(count: across.count, kernel: gaussian), down: down)
        guard factor > 1 else { return small }
        var result = resampled(
            small,
            across: Axis(count: picture.size.width, start: -start / factor, step: 1 / factor),
            down: Axis(count: picture.size.height, start: -start / factor, step: 1 / factor))
        result.bounds = picture.bounds
        return result
    }

    /// The variance of a triangle of weights that is centred between two pixels.
    private static func varianceOfTent(reaching reach: Double) -> Double {
        (2 * reach * reach + 1) / 12
    }
}

import HalationCore
import HalationTimeline

/// A film's size and rate, from what its timeline says and else from its first video.
struct OutputShape: Sendable {
    /// What a film takes from a main clip. A still has no rate.
    struct Model {
        var size: Size?
        var fps: Rational?

        /// The first video's, and else the first still's.
        init(among models: [Model]) {
            let first = models.first { $0.fps != nil }
            size = first?.size ?? models.lazy.compactMap(\.size).first
            fps = first?.fps
        }

        init(size: Size?, fps: Rational?) {
            self.size = size
            self.fps = fps
        }
    }

    let size: Size
    /// The size that parameters in pixels refer to.
    let referenceSize: Size
    let fps: Rational
    /// Whether it has a picture that it could take its size from.
    let hasModel: Bool

    private static let standardRates: [Rational] =
        [24, 30, 48, 60, 120].flatMap { [Rational($0), Rational($0 * 1_000, 1_001)] } + [
            15, 25, 50, 100, 240,
        ]

    /// `resolution` redoes the layout at another size. The output's key path is `place`.
    init(_ output: Output, model: Model, resolution: Resolution? = nil, place: String) throws {
        hasModel = model.size != nil
        let natural = (model.size ?? Size(width: 1_920, height: 1_080)).evened
        let own = output.size?.size(shapedLike: natural) ?? natural
        try locating(place: "\(place).size") { try Limits.check(own) }
        referenceSize = output.referenceSize ?? own
        size = resolution?.size(shapedLike: own) ?? own
        try locating(place: "\(place).referenceSize") { [referenceSize] in
            try Limits.check(referenceSize)
        }
        try Limits.check(size)

        let rate = output.fps ?? model.fps ?? 30
        guard rate >= 0.001, rate <= Limits.frameRate else {
            throw HalationError(
                rate > Limits.frameRate ? .limitExceeded : .invalidValue,
                "the rate must be from 0.001 to \(Limits.frameRate) frames a second, not \(rate)",
                place: "\(place).fps")
        }
        fps = Self.snapped(rate)
    }

    /// The nearest standard rate, if one is within 1%.
    static func snapped(_ rate: Rational) -> Rational {
        func distance(_ standard: Rational) -> Double {
            abs(rate.doubleValue / standard.doubleValue - 1)
        }
        let nearest = standardRates.min { distance($0) < distance($1) }
        if let nearest, distance(nearest) <= 0.01 { return nearest }
        // Containers keep a rate as two 32-bit numbers.
        return rate.denominator <= 100_000 ? rate : Rational((rate * 100_000).rounded, 100_000)
    }
}

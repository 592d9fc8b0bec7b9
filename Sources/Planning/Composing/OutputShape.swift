import HalationCore
import HalationTimeline

/// A film's size and frame rate, from what its timeline says and else from its first video.
struct OutputShape: Sendable {
    /// What a film takes from a main clip. A still has no frame rate.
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
        fps = rate.asStandardRate
    }
}

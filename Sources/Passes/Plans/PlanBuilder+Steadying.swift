import Glibc
import HalationCore

extension PlanBuilder {
    /// One resampling turns, moves and scales a source. Only one that shrinks by more than this is
    /// filtered first, or it would alias.
    private static let largestSteadyStep = 1.25

    /// A source's picture with its shake taken out.
    mutating func steadied(
        _ source: SourceView, by correction: SourceShape.Correction, size: Size, bounds: Rectangle
    ) throws -> Picture {
        let stored = source.format.size
        let own = (source.orientation.isTransposed ? stored.transposed : stored).vector
        let step = own * source.window.extent / bounds.extent / correction.zoom
        let full = Size(
            SIMD2(
                (own / step.replacing(with: 1, where: step .<= Self.largestSteadyStep)).rounded(.up)
            ))
        var whole = source
        (whole.correction, whole.window) = (nil, .unit)
        let plain = try picture(of: whole, size: full, bounds: Rectangle(full))

        let (angle, shift) = (correction.angle, correction.shift)
        var call = try core(
            "steady",
            [
                SIMD4(lowHalf: source.window.extent, highHalf: source.window.origin - 0.5),
                SIMD4(lowHalf: own / own.min(), highHalf: full.vector),
                SIMD4(lowHalf: SIMD2(cos(angle), sin(angle)) / correction.zoom, highHalf: shift),
            ])
        call.changingArguments = [2]
        call.inputs = [("source", texture(of: plain))]
        dithers = true
        return Picture(size: size, bounds: bounds, recipe: .call(call), isOpaque: plain.isOpaque)
    }
}

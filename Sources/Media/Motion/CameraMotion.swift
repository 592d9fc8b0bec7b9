/// A shift, and a small turn about the picture's middle. Lengths count its shorter side as 1.
package struct CameraMotion: Codable, Sendable {
    /// A point, and how far from there it lay in the frame before.
    typealias Match = (place: SIMD2<Double>, shift: SIMD2<Double>)

    /// Across, down, and the angle in radians.
    package let amounts: SIMD3<Double>

    /// The motion that most of some matches agree on, which passes over things that move by
    /// themselves. Nil if there is none.
    init?(fitting all: [Match], pixel: Double) {
        guard all.count >= 4 else { return nil }
        func median(_ values: [Double]) -> Double { values.sorted()[values.count / 2] }
        var (fit, spread) = (SIMD3(median(all.map(\.shift.x)), median(all.map(\.shift.y)), 0), 0.0)
        for _ in 0..<5 {
            let errors = all.map { place, shift in
                let gap = shift - SIMD2(fit.x - fit.z * place.y, fit.y + fit.z * place.x)
                return (gap * gap).sum().squareRoot()
            }
            spread = median(errors)
            fit = Self.leastSquares(zip(all, errors).filter { $1 <= 1.5 * spread }.map(\.0))
        }
        guard spread < 4 * pixel else { return nil }
        amounts = fit
    }

    private static func leastSquares(_ matches: [Match]) -> SIMD3<Double> {
        let count = Double(matches.count)
        let middle = matches.reduce(SIMD2<Double>.zero) { $0 + $1.place } / count
        let shift = matches.reduce(SIMD2<Double>.zero) { $0 + $1.shift } / count
        var (moment, inertia) = (0.0, 1e-3)
        for match in matches {
            let (arm, push) = (match.place - middle, match.shift - shift)
            moment += arm.x * push.y - arm.y * push.x
            inertia += (arm * arm).sum()
        }
        let angle = moment / inertia
        return SIMD3(shift.x + angle * middle.y, shift.y - angle * middle.x, angle)
    }
}

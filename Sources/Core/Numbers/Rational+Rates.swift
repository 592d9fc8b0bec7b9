extension Rational {
    private static let standardRates: [Rational] =
        [24, 30, 48, 60, 120].flatMap { [Rational($0), Rational($0 * 1_000, 1_001)] } + [
            15, 25, 50, 100, 240,
        ]

    /// The nearest standard frame rate, if one is within 1%.
    package var asStandardRate: Rational {
        func distance(_ standard: Rational) -> Double {
            abs(doubleValue / standard.doubleValue - 1)
        }
        let nearest = Self.standardRates.min { distance($0) < distance($1) }
        if let nearest, distance(nearest) <= 0.01 { return nearest }
        // Containers keep a rate as two 32-bit numbers.
        return denominator <= 100_000 ? self : Rational((self * 100_000).rounded, 100_000)
    }
}

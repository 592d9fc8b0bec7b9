extension Int {
    /// The quotient of a count that is not negative, rounded up.
    package func dividedRoundingUp(by divisor: Int) -> Int { (self + divisor - 1) / divisor }

    package func roundedUp(toMultipleOf step: Int) -> Int { dividedRoundingUp(by: step) * step }
}

extension Comparable {
    package func clamped(to range: ClosedRange<Self>) -> Self {
        min(max(self, range.lowerBound), range.upperBound)
    }
}

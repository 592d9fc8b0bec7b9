/// An axis's filter as numbers. Both renderers take their weights from here, so they agree.
package struct FilterTable: Sendable {
    /// How many neighbouring pixels each output reads.
    package let taps: Int
    /// Each output's first pixel, which may lie outside the image.
    package private(set) var first: [Int] = []
    /// `taps` weights for each output, which add up to 1.
    package private(set) var weights: [Float] = []

    package init(_ axis: Axis) {
        let centers = (0..<axis.count).map { axis.start + axis.step * (Double($0) + 0.5) - 0.5 }
        let reach = axis.reach - 1e-6
        first = centers.map { Int(($0 - reach).rounded(.up)) }
        taps = zip(centers, first).map { Int(($0 + reach).rounded(.down)) - $1 + 1 }.max() ?? 1
        weights.reserveCapacity(taps * axis.count)
        var row: [Float] = []
        var rowPhase = Double.nan
        for (center, start) in zip(centers, first) {
            let phase = Double(start) - center
            if phase != rowPhase {
                let exact = (0..<taps).map { axis.weight(at: phase + Double($0)) }
                let total = exact.reduce(0, +)
                (row, rowPhase) = (exact.map { Float($0 / total) }, phase)
            }
            weights += row
        }
    }
}

import HalationCore

/// How fast a video's frames come while its picture moves.
struct FramePace {
    /// The frame rate that its timestamps imply.
    let measured: Double
    /// Whether its frames keep to that pace, but for any that were dropped.
    private let isEven: Bool

    /// Enough steps for jitter and the cadence of telecine to even out.
    private static let windowLength = 24
    private static let wholeRates = [
        5, 10, 12, 15, 20, 24, 25, 30, 48, 50, 60, 90, 100, 120, 144, 240,
    ]

    /// Each run has the times of some frames in a row, in ticks of the given length. It is nil if
    /// all those times are the same.
    init?(runs: [[Int64]], tick: Time) {
        let all = runs.map { run in
            let times = run.sorted()
            return zip(times.dropFirst(), times).map { Double($0) - Double($1) }
        }
        let steps = Self.busiest(of: all).sorted()
        // Browsers give some frames the time of the one before.
        let distinct = Array(steps.drop { $0 == 0 })
        guard !distinct.isEmpty else { return nil }
        // Dropped frames only ever lengthen a step, so the pace is that of the shorter steps.
        let typical = distinct[distinct.count / 4]
        let step = steps.filter { $0 > typical * 0.7 && $0 < typical * 1.4 }.mean
        let strays = steps.count {
            $0 == 0 || abs($0 - ($0 / step).rounded() * step) > max(step / 8, 1)
        }
        isEven = strays * 8 <= steps.count
        // A pause says nothing of an uneven pace.
        let moving = steps.filter { $0 < distinct[distinct.count / 2] * 3 }
        let frames =
            isEven ? moving.reduce(0) { $0 + max(($1 / step).rounded(), 1) } : Double(moving.count)
        measured = frames / (moving.reduce(0, +) * tick.seconds)
    }

    /// The steps of the fastest stretches. One alone may be a recorder's burst after a stall.
    private static func busiest(of runs: [[Double]]) -> [Double] {
        let windows = runs.flatMap { steps in
            stride(from: 0, through: steps.count - windowLength, by: windowLength).map {
                steps[$0..<$0 + windowLength]
            }
        }
        .filter { $0.contains { $0 > 0 } }
        let lengths = windows.map { $0.reduce(0, +) }
        guard windows.count > 2 else { return Array(runs.joined()) }
        let pace = lengths.sorted()[windows.count > 5 ? 2 : 1]
        return zip(windows, lengths).filter { abs($1 / pace - 1) < 0.15 }.flatMap(\.0)
    }

    /// The nominal frame rate, given those that the file states.
    func rate(stated: [Rational]) -> Rational {
        func distance(_ rate: Rational) -> Double { abs(rate.doubleValue / measured - 1) }
        let whole = Self.wholeRates.map { Rational($0) }
        let ntsc = [24, 30, 60].map { Rational($0 * 1_000, 1_001) }
        let close = stated.filter { distance($0) < 0.03 }
        if let rate = close.first(where: { isEven || (whole + ntsc).contains($0) }) { return rate }
        // Few frames cannot tell 23.976 from 24, but telecine states another rate of that family.
        let slack = stated.contains { $0.denominator == 1_001 } ? 0.03 : isEven ? 0.000_3 : 0
        if let rate = ntsc.first(where: { distance($0) < slack }) { return rate }
        if let rate = whole.min(by: { distance($0) < distance($1) }),
            distance(rate) < (isEven ? 0.03 : 0.15)
        {
            return rate
        }
        let step = Time(seconds: 1 / measured)
        return step > 1 / Limits.frameRate ? 1 / step : Limits.frameRate
    }
}

extension [Double] {
    fileprivate var mean: Double { reduce(0, +) / Double(count) }
}

import HalationCore

/// Cuts passes into bands of rows. A kernel resets a GPU that spends 2 to 10 s on one submission,
/// and the desktop stands still until then.
///
/// A pipeline's *capacity* is how many workgroups it is trusted to draw in one submission.
package enum Bands {
    /// The seconds that a submission should take, and those past which it is cut up further.
    private static let aim = 0.1
    static let longest = 0.25

    /// The rows of workgroups in each band of a pass. Nil is the capacity of a new pipeline.
    package static func rows(of groups: Size, capacity: Int?) -> Int {
        // Thinner bands leave most of a GPU idle, and 64 keep the time limit's 60 s under 1 s each.
        let least = groups.height.dividedRoundingUp(by: 64)
        let wanted = capacity.map { $0 / groups.width } ?? groups.height.dividedRoundingUp(by: 32)
        return wanted.clamped(to: least...groups.height)
    }

    /// The capacity of a pipeline whose slowest band of `count` workgroups took this long.
    package static func capacity(after count: Int, took seconds: Double) -> Int {
        let inProportion = Int(Double(count) * aim / max(seconds, 1e-6))
        // A band that does not fill the GPU takes as long as one that does, so quick ones at least
        // double.
        return seconds < aim
            ? max(inProportion, 2 * count) : seconds > longest ? inProportion : count
    }
}

import HalationCore

/// The few numbered pieces of a stream that lie nearest to the one that was made last.
///
/// A stage that reverses or stretches reads a little of its input twice. If that were made anew,
/// the work would multiply with each level of nesting.
final class RecentPieces {
    let capacity: Int
    private var pieces: [Int: Samples] = [:]

    init(capacity: Int) {
        self.capacity = capacity
    }

    func piece(
        _ number: Int, orMake make: (Int) throws -> Samples
    ) rethrows -> Samples {
        if let known = pieces[number] { return known }
        let made = try make(number)
        if pieces.count == capacity,
            let farthest = pieces.keys.max(by: { abs($0 - number) < abs($1 - number) })
        {
            pieces[farthest] = nil
        }
        pieces[number] = made
        return made
    }
}

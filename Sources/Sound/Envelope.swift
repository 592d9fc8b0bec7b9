import Glibc
import HalationCore

/// A smooth lowering of the gain around the moments that ask for one.
///
/// Time is cut into cells, counted from the film's start. A cell lowers the gain only within a
/// fixed distance of itself, so a part of a film needs only that much of what is around it to come
/// out just as it does in the whole.
struct Envelope {
    let cellLength: Int
    /// The fraction of a cell's depth at each edge between cells, from `attack` cells before it.
    private let shape: [Float]
    private let attack: Int
    /// The depth at each edge from `firstEdge` on. At all others it is 0.
    private var depths: [Float] = []
    private var firstEdge = 0

    /// The gain falls for `attack` cells before one that asks for it, stays down for `hold` cells
    /// after it, and then rises for `release`.
    init(cellLength: Int, attack: Int, hold: Int, release: Int) {
        func slope(_ length: Int) -> [Float] {
            (0..<length).map { (1 - cos(Float($0) / Float(length) * .pi)) / 2 }
        }
        self.cellLength = cellLength
        self.attack = attack
        shape = slope(attack) + repeatElement(1, count: hold + 2) + slope(release).reversed()
    }

    /// How many samples after its own start a cell is still felt.
    var memory: Int { (shape.count - attack) * cellLength }

    /// Asks for a depth all through a cell. Cells must come in order.
    mutating func lower(by depth: Float, inCell cell: Int) {
        if depths.isEmpty { firstEdge = cell - attack }
        let start = cell - attack - firstEdge
        depths += repeatElement(0, count: max(start + shape.count - depths.count, 0))
        for index in max(-start, 0)..<shape.count {
            depths[start + index] = max(depths[start + index], depth * shape[index])
        }
    }

    /// Lowers some samples, which start at the film's sample `start`, by `decibels` times the
    /// depth. Where that is 0 they stay as they are, to the bit.
    func apply(to samples: inout Samples, from start: Int, decibels: Float = 1) {
        guard !depths.isEmpty, decibels != 0 else { return }
        let range = start..<start + samples.count
        for cell in start / cellLength..<range.upperBound.dividedRoundingUp(by: cellLength) {
            let (first, last) = (depth(atEdge: cell), depth(atEdge: cell + 1))
            guard first > 0 || last > 0 else { continue }
            let (from, to) = (pow(10, first * decibels / -20), pow(10, last * decibels / -20))
            let edge = cell * cellLength - start
            samples.scale(edge..<edge + cellLength) {
                from + (to - from) * Float($0 - edge) / Float(cellLength)
            }
        }
    }

    /// Drops what no sample from this one on needs.
    mutating func forget(before sample: Int) {
        let count = (sample / cellLength - firstEdge).clamped(to: 0...depths.count)
        depths.removeFirst(count)
        firstEdge += count
    }

    private func depth(atEdge edge: Int) -> Float {
        depths.indices.contains(edge - firstEdge) ? depths[edge - firstEdge] : 0
    }
}

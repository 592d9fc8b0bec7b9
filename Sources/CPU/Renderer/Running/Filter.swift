import HalationCore
import HalationKernels
import HalationPasses

/// An axis's weights, in the form that the kernels read.
struct Filter: Sendable {
    let pattern: HalationPattern
    let taps: Int
    /// The longest run of an image's row that one strip reads.
    private(set) var span = 0
    private let first: Pinned<Int32>
    private var offsets = Pinned<Int32>([])
    private let weights: Pinned<Float>

    /// The steps at which all pixels have the same weights, or all pairs of them.
    private static let repeatingPatterns: [Double: HalationPattern] = [
        0.5: .doubling, 1: .sliding, 2: .halving, 4: .quartering,
    ]

    /// A filter for the rows of a pass.
    init(down axis: Axis) throws {
        let table = try FilterTable(axis).checked()
        (pattern, taps) = (.free, table.taps)
        first = Pinned(table.first.map(Self.place))
        weights = Pinned(table.weights)
    }

    /// A filter for the columns of a pass, on an image that is `length` pixels wide.
    init(across axis: Axis, length: Int, lanes: Int) throws {
        var axis = axis
        if let pattern = Self.repeatingPatterns[axis.step] {
            axis.count = pattern == .doubling ? 2 : 1
            try self.init(
                repeating: FilterTable(axis).checked(), as: pattern, step: max(Int(axis.step), 1))
            return
        }
        axis.count = axis.count.roundedUp(toMultipleOf: HalationBlockLength)
        try self.init(free: FilterTable(axis).checked(), length: length, lanes: lanes)
    }

    /// The weights of one pixel or of two, which all others repeat. They get a common start.
    private init(repeating table: FilterTable, as pattern: HalationPattern, step: Int) {
        let terms = table.first.enumerated().map { pixel, start in
            (0..<table.taps).map {
                (place: start + $0, weight: table.weights[pixel * table.taps + $0])
            }.filter { $0.weight != 0 }
        }
        let places = terms.joined().map(\.place)
        let start = places.min() ?? 0
        taps = ((places.max() ?? 0) + 1 - start).roundedUp(toMultipleOf: step)
        let run = start..<start + taps
        self.pattern = pattern == .sliding && taps == 1 ? .shift : pattern
        span = HalationStripLength * step + taps
        first = Pinned([Self.place(start)])
        weights = Pinned(
            terms.flatMap { pixel in
                run.map { place in pixel.first { $0.place == place }?.weight ?? 0 }
            })
    }

    private init(free table: FilterTable, length: Int, lanes: Int) {
        // Beyond an edge all pixels are alike, so there is no need to go further out.
        var starts = table.first.map { $0.clamped(to: -table.taps...length) }
        let vectors = stride(from: 0, to: starts.count, by: lanes).map { $0..<$0 + lanes }
        let window =
            (vectors.map { abs(starts[$0.lowerBound] - starts[$0.upperBound - 1]) }.max() ?? 0)
            + table.taps
        // The widest window that is as quick as the free pattern, by measurement.
        let quads = table.taps.roundedUp(toMultipleOf: 4)
        let isSpread = window <= (lanes == 8 ? quads + 6 : quads * lanes / 4 + 2)
        let taps = isSpread ? window : quads
        var (all, known, offsets) = ([Float](), [[Float]: Int32](), [Int32]())
        for pixels in vectors {
            let shared = min(starts[pixels.lowerBound], starts[pixels.upperBound - 1])
            let block = (0..<taps * lanes).map { index -> Float in
                let (row, lane) = index.quotientAndRemainder(dividingBy: lanes)
                let pixel = pixels.lowerBound + (isSpread ? lane : lane / 4 * 4 + row % 4)
                let tap = isSpread ? row + shared - starts[pixel] : row / 4 * 4 + lane % 4
                return (0..<table.taps).contains(tap) ? table.weights[pixel * table.taps + tap] : 0
            }
            if isSpread {
                starts.replaceSubrange(pixels, with: repeatElement(shared, count: lanes))
            }
            // At a simple ratio few vectors differ, and so their weights stay in the cache.
            let offset = known[block] ?? Int32(all.count)
            if offset == all.count {
                known[block] = offset
                all += block
            }
            offsets.append(offset)
        }
        (pattern, self.taps) = (isSpread ? .spreading : .free, taps)
        span = length + 2 * taps
        first = Pinned(starts.map(Int32.init))
        self.offsets = Pinned(offsets)
        weights = Pinned(all)
    }

    /// Places this far out are all beyond the edge, and the kernels can add to them safely.
    private static func place(_ index: Int) -> Int32 {
        Int32(index.clamped(to: -(1 << 28)...1 << 28))
    }

    /// What the kernels see. It is valid for as long as the filter is kept.
    var view: HalationFilter {
        HalationFilter(
            pattern: pattern, taps: Int32(taps), first: first.start, offsets: offsets.start,
            weights: weights.start)
    }
}

extension FilterTable {
    fileprivate func checked() throws -> FilterTable {
        guard taps < HalationTapLimit else { throw Unsupported("a filter of \(taps) taps") }
        return self
    }
}

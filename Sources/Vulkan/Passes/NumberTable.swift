import HalationCore
import HalationEffects
import HalationPasses

/// Something that shaders read from the frame's one buffer of numbers.
enum NumberTable: Hashable {
    /// A filter over `length` pixels that are fetched `group` at a time.
    case filter(Axis, length: Int, group: Int)
    case lookup(LookupTable)

    private static let built = Memo<NumberTable, [Float]>(capacity: 64)

    var numbers: [Float] {
        Self.built.value(for: self) {
            switch self {
            case .filter(let axis, let length, let group):
                Self.entries(FilterTable(axis), length: length, group: group)
            case .lookup(let table):
                table.rows.withUnsafeBytes { Array($0.bindMemory(to: Float.self)) }
            }
        }
    }

    /// For each output, the first group that it reads and then a weight for each pixel of each
    /// group. Weights that fall outside the image go to its edge, so the shader needs no clamp.
    private static func entries(_ table: FilterTable, length: Int, group: Int) -> [Float] {
        let pixels = 0...length - 1
        let starts = table.first.map { $0.clamped(to: pixels) / group }
        let ends = table.first.map { ($0 + table.taps - 1).clamped(to: pixels) / group + 1 }
        let groups = zip(ends, starts).map(-).max() ?? 1
        let stride = groups * group + 1
        var entries = [Float](repeating: 0, count: stride * starts.count)
        for (output, first) in table.first.enumerated() {
            let start = min(starts[output], length.dividedRoundingUp(by: group) - groups)
            entries[output * stride] = Float(start)
            for tap in 0..<table.taps {
                let place = (first + tap).clamped(to: pixels) - start * group
                entries[output * stride + 1 + place] += table.weights[output * table.taps + tap]
            }
        }
        return entries
    }
}

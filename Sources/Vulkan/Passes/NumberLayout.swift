import HalationPasses

/// Where each of a frame's tables lies in its buffer of numbers.
struct NumberLayout {
    private(set) var tables: [NumberTable] = []
    /// Each table's start, and then the end of the last.
    private(set) var offsets = [0]

    var byteCount: Int { max(offsets[tables.count], 1) * MemoryLayout<Float>.stride }

    mutating func place(_ table: NumberTable) -> Range<Int> {
        let index = tables.indexAppendingIfAbsent(table)
        if offsets.count == index + 1 { offsets.append(offsets[index] + table.numbers.count) }
        return offsets[index]..<offsets[index + 1]
    }
}

import HalationPasses

/// Where a variable, or a part of one, starts among the cells. That can differ between pixels.
struct Pointer {
    /// Each place where it may start.
    private var starts: [Int]
    /// If there are several, the index of each pixel's.
    private var choice: Value?

    /// From this many constants on, reading a table beats choosing among them.
    private static let shortestTable = 4

    init(cell: Int) {
        starts = [cell]
    }

    func advanced(by offset: Int) -> Pointer {
        var pointer = self
        pointer.starts = starts.map { $0 + offset }
        return pointer
    }

    /// One of `count` elements that lie `stride` cells apart. An index past either end is that end.
    func element(at index: Value, of count: Int, stride: Int, in graph: Graph) -> Pointer {
        let bounded =
            count == 1 ? graph.constant(bits: 0) : graph.clamp(integer: index, to: 0...count - 1)
        if let known = graph.bits(of: bounded) { return advanced(by: Int(known) * stride) }
        var pointer = self
        pointer.starts = starts.flatMap { start in (0..<count).map { start + $0 * stride } }
        let before = choice.map {
            graph.apply(.integerMultiply, $0, graph.constant(bits: UInt32(count)))
        }
        pointer.choice = before.map { graph.apply(.integerAdd, $0, bounded) } ?? bounded
        return pointer
    }

    func read(_ count: Int, from cells: [Value], in graph: Graph) -> [Value] {
        guard let choice else { return Array(cells[starts[0]..<starts[0] + count]) }
        return (0..<count).map { offset in
            let candidates = starts.map { cells[$0 + offset] }
            let table = candidates.compactMap(graph.bits)
            if table.count == candidates.count, table.count >= Self.shortestTable,
                table.contains(where: { $0 != table[0] })
            {
                return graph.add(
                    .gather(table: graph.tables.indexAppendingIfAbsent(table), index: choice))
            }
            return candidates.enumerated().dropFirst().reduce(candidates[0]) {
                $0 == $1.element
                    ? $0 : graph.select(isChosen($1.offset, in: graph), $1.element, else: $0)
            }
        }
    }

    func write(_ scalars: [Value], to cells: inout [Value], in graph: Graph) {
        for (index, start) in starts.enumerated() {
            let mask = choice == nil ? nil : isChosen(index, in: graph)
            for (cell, scalar) in zip(start..., scalars) {
                cells[cell] = mask.map { graph.select($0, scalar, else: cells[cell]) } ?? scalar
            }
        }
    }

    private func isChosen(_ index: Int, in graph: Graph) -> Value {
        graph.apply(
            .integerEqual, choice ?? graph.constant(bits: 0), graph.constant(bits: UInt32(index)))
    }
}

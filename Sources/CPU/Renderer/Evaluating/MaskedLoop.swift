/// The registers of a loop whose pixels may leave in different rounds.
struct MaskedLoop {
    /// The pixels at the start of a round.
    let lanes: Lanes
    private let entering: Lanes
    private let changing: [Int]
    private let graph: Graph
    /// Which pixels are still in the loop, and which have left for each block.
    private let active: Value
    private let departed: [(block: Int, mask: Value)]
    private let start: Value

    /// Starts a loop in the graph. `changing` are the cells that it may change.
    init(for entering: Lanes, changing: [Int], exits: [Int], in graph: Graph) {
        func carry(_ value: Value) -> Value {
            graph.add(.carried(value, serial: graph.nodes.count))
        }
        self.entering = entering
        self.changing = changing
        self.graph = graph
        active = carry(entering.mask(below: 0, in: graph))
        departed = exits.map { ($0, carry(graph.constant(false))) }
        var cells = entering.cells
        for cell in changing {
            cells[cell] = carry(cells[cell])
        }
        lanes = Lanes(path: [active], cells: cells)
        start = graph.add(.loopStart(serial: graph.nodes.count))
    }

    /// Ends the loop, given where the pixels of a round go, and returns those that leave it.
    func close(_ ends: [Int: Lanes], header: Int) -> [Int: Lanes] {
        func mask(of block: Int) -> Value {
            ends[block]?.mask(below: 0, in: graph) ?? graph.constant(false)
        }
        let after = Lanes.joining(ends.keys.sorted().compactMap { ends[$0] }, in: graph) ?? lanes
        let updates =
            changing.map {
                (lanes.cells[$0], graph.select(active, after.cells[$0], else: lanes.cells[$0]))
            }
            + departed.map { ($0.mask, graph.or($0.mask, mask(of: $0.block))) } + [
                (active, mask(of: header))
            ]
        let assignments = updates.map { register, value in graph.add(.assign(value, to: register)) }
        let end = graph.add(.loopEnd(start: start, whileAny: active))
        for ((register, _), assignment) in zip(updates, assignments) {
            graph.dependencies[register] = [assignment, end]
        }
        if departed.allSatisfy({ ends[$0.block] == nil }) { graph.endlessLoops.append(active) }
        // What follows reads copies, or its maths would be taken for the same maths in the loop.
        func settled(_ register: Value) -> Value {
            graph.add(.carried(register, serial: graph.nodes.count))
        }
        var cells = entering.cells
        for cell in changing {
            cells[cell] = settled(lanes.cells[cell])
        }
        return departed.filter { ends[$0.block] != nil }.reduce(into: [:]) { leaving, exit in
            leaving[exit.block] = Lanes(path: entering.path + [settled(exit.mask)], cells: cells)
        }
    }
}

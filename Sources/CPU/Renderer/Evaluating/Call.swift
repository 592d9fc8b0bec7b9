import CHalationSPIRV

/// One call of a function. Where pixels disagree about a branch, both sides run and are joined.
final class Call {
    /// The pixels that are waiting to run each block, by its index.
    private typealias Arrivals = [Int: [Lanes]]

    /// One loop of one function, at one depth of calls.
    struct Loop: Hashable {
        let function: Int
        let header: Int
        let cellCount: Int
    }

    private let function: Function
    private let evaluator: Evaluator
    private let graph: Graph
    /// The first cells of the function's result and of each phi's.
    private var resultCell = 0
    private var phiCells: [Int: Int] = [:]

    /// A loop that all pixels take together is unrolled, up to this many rounds and nodes.
    private static let roundLimit = 1_024
    private static let nodeLimit = 12_000

    init(_ function: Function, evaluator: Evaluator) {
        self.function = function
        self.evaluator = evaluator
        graph = evaluator.graph
    }

    /// Stands for a block after the last, at which returning pixels arrive.
    private var exit: Int { function.blocks.count }

    func run(for lanes: inout Lanes) throws -> [Value] {
        var entering = lanes
        resultCell = entering.cells.count
        entering.cells += evaluator.zeros(ofType: function.resultType)
        let resultCells = resultCell..<entering.cells.count
        for phi in function.phis {
            phiCells[phi.result] = entering.cells.count
            entering.cells += evaluator.zeros(ofType: phi.type)
        }
        let arrivals = try run(from: 0, upTo: exit, for: entering)
        let leaving = Lanes.joining(arrivals[exit] ?? [], in: graph) ?? entering
        lanes.cells = Array(leaving.cells[..<resultCell])
        return Array(leaving.cells[resultCells])
    }

    /// Runs a block and all that it leads to before `end`, and returns the pixels that have left
    /// those blocks or come back to the first.
    private func run(from start: Int, upTo end: Int, for lanes: Lanes) throws -> Arrivals {
        var arrivals = try run(block: start, for: lanes)
        while let next = arrivals.keys.filter({ $0 > start && $0 < end }).min(),
            let lanes = Lanes.joining(arrivals.removeValue(forKey: next) ?? [], in: graph)
        {
            let loopExit = function.blocks[next].loopExit.flatMap { function.labels[$0] }
            let onward =
                try loopExit.map { try runLoop(from: next, upTo: $0, for: lanes) }
                ?? run(block: next, for: lanes)
            arrivals.merge(onward, uniquingKeysWith: +)
        }
        return arrivals
    }

    private func run(block index: Int, for lanes: Lanes) throws -> Arrivals {
        var lanes = lanes
        try evaluator.countInstructions(in: function.blocks[index], for: lanes)
        let instructions = function.blocks[index].instructions
        for instruction in instructions.dropLast() {
            if instruction.opcode == SpvOpPhi, let cell = phiCells[instruction.result] {
                evaluator.define(
                    instruction,
                    as: Array(
                        lanes.cells[cell...].prefix(evaluator.module[instruction.type].scalarCount))
                )
            } else {
                try evaluator.execute(instruction, for: &lanes)
            }
        }
        guard let last = instructions.last else { return [:] }
        if last.opcode == SpvOpReturnValue { set(resultCell, to: last.words[0], in: &lanes) }
        if last.opcode == SpvOpReturn || last.opcode == SpvOpReturnValue { return [exit: [lanes]] }
        var arrivals: Arrivals = [:]
        for case (let label, var going?) in branches(of: last, for: lanes) {
            guard let target = function.labels[label] else { continue }
            for phi in function.blocks[target].instructions.prefix(while: { $0.opcode == SpvOpPhi })
            {
                let parent = stride(from: 3, to: phi.words.count, by: 2).first {
                    function.labels[phi.words[$0]] == index
                }
                if let parent, let cell = phiCells[phi.result] {
                    set(cell, to: phi.words[parent - 1], in: &going)
                }
            }
            arrivals[target, default: []].append(going)
        }
        return arrivals
    }

    private func set(_ cell: Int, to id: Int, in lanes: inout Lanes) {
        Pointer(cell: cell).write(evaluator.values[id], to: &lanes.cells, in: graph)
    }

    /// The label of each way on from a block, and the pixels that take it, if any can.
    private func branches(of instruction: Instruction, for lanes: Lanes) -> [(Int, Lanes?)] {
        let words = instruction.words
        switch instruction.opcode {
        case SpvOpBranch:
            return [(words[0], lanes)]
        case SpvOpBranchConditional:
            let mask = evaluator.values[words[0]][0]
            return [
                (words[1], lanes.narrowed(to: mask, in: graph)),
                (words[2], lanes.narrowed(to: graph.not(mask), in: graph)),
            ]
        case SpvOpSwitch:
            var rest = Optional(lanes)
            let cases = stride(from: 2, to: words.count, by: 2).map { index in
                let mask = graph.apply(
                    .integerEqual, evaluator.values[words[0]][0],
                    graph.constant(bits: UInt32(words[index])))
                defer { rest = rest?.narrowed(to: graph.not(mask), in: graph) }
                return (words[index + 1], rest?.narrowed(to: mask, in: graph))
            }
            return cases + [(words[1], rest)]
        default:
            return []
        }
    }

    private func runLoop(from header: Int, upTo end: Int, for entering: Lanes) throws -> Arrivals {
        let loop = Loop(function: function.id, header: header, cellCount: entering.cells.count)
        if evaluator.maskedLoops[loop] == nil,
            let leaving = try unroll(loop, upTo: end, for: entering)
        {
            return leaving
        }
        let leaving = try runUnderMask(loop, upTo: end, for: entering)
        // With only one way out, all the pixels that came in are together again.
        return leaving.mapValues {
            [leaving.count == 1 ? Lanes(path: entering.path, cells: $0.cells) : $0]
        }
    }

    /// Runs round after round. If the pixels diverge or it gets too long, that is undone, and the
    /// result is nil.
    private func unroll(_ loop: Loop, upTo end: Int, for entering: Lanes) throws -> Arrivals? {
        var (lanes, changing) = (entering, Set<Int>())
        let firstNode = graph.nodes.count
        for _ in 0..<Self.roundLimit where graph.nodes.count - firstNode < Self.nodeLimit {
            var leaving = try run(from: loop.header, upTo: end, for: lanes)
            guard
                let again = Lanes.joining(leaving.removeValue(forKey: loop.header) ?? [], in: graph)
            else { return leaving }
            lanes = Lanes(path: entering.path, cells: again.cells)
            guard !leaving.isEmpty else { continue }
            changing = Set(leaving.values.joined().flatMap(entering.cells(changedIn:)))
            break
        }
        evaluator.maskedLoops[loop] = changing.union(entering.cells(changedIn: lanes))
        graph.rewind(to: firstNode)
        return nil
    }

    /// A loop that goes round for as long as any pixel is still in it. The variables that it
    /// changes need registers of their own, and trying the body shows which those are.
    private func runUnderMask(
        _ loop: Loop, upTo end: Int, for entering: Lanes
    ) throws -> [Int: Lanes] {
        let firstNode = graph.nodes.count
        while true {
            let changing = evaluator.maskedLoops[loop] ?? []
            let masked = MaskedLoop(
                for: entering, changing: changing.sorted(), exits: [end, exit], in: graph)
            let ends = try run(from: loop.header, upTo: end, for: masked.lanes)
            let changed = ends.values.joined().flatMap(masked.lanes.cells(changedIn:))
            guard !changing.isSuperset(of: changed) else {
                // The order of the nodes must not depend on that of a dictionary.
                let joined = ends.keys.sorted().compactMap { block in
                    Lanes.joining(ends[block] ?? [], in: graph).map { (block, $0) }
                }
                return masked.close(Dictionary(uniqueKeysWithValues: joined), header: loop.header)
            }
            evaluator.maskedLoops[loop] = changing.union(changed)
            graph.rewind(to: firstNode)
        }
    }
}

/// Copies what a pass needs into a new graph, and folds its linear maths where that is safe.
///
/// Folding changes a result's last bits. In a colour nobody can see that. But `floor`, `sin`, a
/// comparison or a conversion can make any difference of them, so all that leads to one of those
/// in an effect's code stays as it was written.
struct GraphFolder {
    let graph: Graph
    private let source: Graph
    private var linear: LinearFolder
    private var copies: [Value]
    /// Whether the code is to run by blocks, and so must load and store what whole strips share.
    private let runsByBlocks: Bool

    init(_ source: Graph, results: [Value], runsByBlocks: Bool) {
        self.source = source
        self.runsByBlocks = runsByBlocks
        graph = Graph(kernels: source.kernels)
        graph.tables = source.tables
        linear = LinearFolder(graph: graph)
        copies = Array(repeating: Value(index: -1), count: source.nodes.count)
        let needed = source.reach(of: results + source.endlessLoops)
        let magnified = source.nodes.indices.filter { needed[$0] && source.literalness[$0] }
            .flatMap { source.magnifiedOperands(of: source.nodes[$0]) }
        let (isSensitive, direct) = (source.reach(of: magnified + source.precise), Set(magnified))
        for (index, node) in source.nodes.enumerated() where needed[index] {
            let isExact = isSensitive[index] && source.literalness[index]
            copies[index] = (isExact ? nil : folded(node)) ?? copied(node)
            if direct.contains(Value(index: index)) { linear.settled.insert(copies[index]) }
        }
        for (register, later) in source.dependencies where needed[register.index] {
            graph.dependencies[self[register]] = later.map { self[$0] }
        }
        graph.endlessLoops = source.endlessLoops.map { self[$0] }
    }

    /// The copy of one of the source's values.
    subscript(value: Value) -> Value { copies[value.index] }

    private func folded(_ node: Node) -> Value? {
        let operands = node.operands.map { self[$0] }
        switch node {
        case .simple(.add, _): return linear.sum(operands[0], operands[1])
        case .simple(.subtract, _): return linear.difference(operands[0], operands[1])
        case .simple(.multiply, _): return linear.product(operands[0], operands[1])
        case .simple(.divide, _): return linear.quotient(operands[0], operands[1])
        case .simple(.mix, _): return linear.mix(operands[0], operands[1], by: operands[2])
        case .affine: return linear.saturated(operands[0])
        default: return nil
        }
    }

    private func copied(_ node: Node) -> Value {
        let operands = node.operands.map { self[$0] }
        var registers: [Value] { operands.map(graph.spread) }
        switch node {
        case .constant, .input, .row, .loopStart: return graph.add(node)
        case .column, .read:
            return runsByBlocks ? graph.add(.load(graph.add(node), shift: 0)) : graph.add(node)
        case .simple(.select, _): return graph.select(operands[0], operands[1], else: operands[2])
        case .simple(let operation, _): return graph.apply(operation, to: operands)
        // Before folding, the only sums are those that clamp one value.
        case .affine: return graph.saturated(operands[0])
        case .gather(let table, _): return graph.add(.gather(table: table, index: registers[0]))
        case .sample(let texture, _, _):
            return graph.add(.sample(texture: texture, x: registers[0], y: registers[1]))
        case .lookUp(let table, _): return graph.add(.lookUp(table: table, row: registers[0]))
        case .interpolate(let table, _): return graph.add(.interpolate(table: table, registers))
        case .texelRow(let texture, _, let start):
            return graph.add(.texelRow(texture: texture, y: operands[0], start: start))
        case .component(let index, _): return graph.add(.component(index, of: operands[0]))
        case .load(_, let shift): return graph.add(.load(operands[0], shift: shift))
        case .store: return graph.add(.store(registers[0]))
        case .spread: return registers[0]
        case .write(let target, _): return graph.add(.write(target: target, registers))
        case .carried(_, let serial): return graph.add(.carried(operands[0], serial: serial))
        case .assign: return graph.add(.assign(operands[0], to: operands[1]))
        case .loopEnd: return graph.add(.loopEnd(start: operands[0], whileAny: operands[1]))
        }
    }
}

extension Graph {
    /// The operands of a node in which the smallest change can show.
    fileprivate func magnifiedOperands(of node: Node) -> [Value] {
        guard case .simple(let operation, let operands) = node else { return [] }
        switch operation {
        case .add, .subtract, .multiply, .multiplySaturating, .multiplyAdd, .mix, .divide, .minimum,
            .maximum, .leastNumber, .greatestNumber, .squareRoot, .exp2, .log2, .power, .arctangent,
            .select:
            return []
        // That is how `abs` is done.
        case .and where bits(of: operands[1]) == ~(1 << 31):
            return []
        default:
            return operands
        }
    }
}

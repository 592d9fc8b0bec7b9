import HalationKernels

/// A step whose operands and results are still values, and not yet places in memory.
struct Action {
    /// When it runs. Without blocks, all that differs between pixels is the body.
    enum Phase: CaseIterable { case setup, row, reading, body, writing }

    var step = HalationStep()
    var operands: [Value]
    /// Nil for a result that nothing reads.
    var results: [Value?]
    var scope: Int
    var phase = Phase.body
    /// What must lie in the scratch memory for it: the weights and the offset of each result of an
    /// affine step.
    var weights: [Float] = []
    /// For a `select`, the scope outside which it only hands on its last operand.
    var changingScope: Int?
    /// Whether it only marks where a loop starts.
    var startsLoop = false

    /// The needed nodes of a graph, in the order in which they run. Sums of the same operands share
    /// one action, and so their reads.
    static func list(of graph: Graph, scopes: Scopes, runsByBlocks: Bool) -> [Action] {
        struct Family: Hashable {
            let values: [Value]
            let clamping: HalationClamping
            let scope: Int
        }
        var actions: [Action] = []
        var families: [Family: Int] = [:]
        var positions = Array(repeating: 0, count: graph.nodes.count)
        for (index, node) in graph.nodes.enumerated() {
            let value = Value(index: index)
            guard let scope = scopes[value] else { continue }
            positions[index] = actions.count
            var action = Action(operands: node.operands, results: [value], scope: scope)
            action.step.isUniform = graph.isUniform(value)
            switch node {
            case .constant, .input:
                continue
            case .component(let component, let whole):
                actions[positions[whole.index]].results[component] = value
                continue
            case .affine(let sum):
                let family = Family(values: sum.values, clamping: sum.clamping, scope: scope)
                // Compiled code shares its reads anyway, and needs fewer registers this way.
                if !runsByBlocks, let position = families[family],
                    actions[position].results.count < 3
                {
                    actions[position].results.append(value)
                    actions[position].weights += sum.numbers
                    continue
                }
                families[family] = actions.count
                (action.step.operation, action.step.clamping) = (.affine, sum.clamping)
                action.weights = sum.numbers
            default:
                action.describe(node, as: value, scopes: scopes)
            }
            action.schedule(at: graph.rate(of: value), runsByBlocks: runsByBlocks)
            actions.append(action)
        }
        return Phase.allCases.flatMap { phase in actions.filter { $0.phase == phase } }
    }

    private mutating func schedule(at rate: Rate, runsByBlocks: Bool) {
        switch (rate, step.operation) {
        case (.frame, _): phase = .setup
        case (.row, _): phase = .row
        case (_, .column), (_, .read), (_, .texelRow): phase = runsByBlocks ? .reading : .body
        case (_, .write): phase = runsByBlocks ? .writing : .body
        default: phase = .body
        }
        if phase != .body { (scope, changingScope) = (0, nil) }
    }

    private mutating func describe(_ node: Node, as value: Value, scopes: Scopes) {
        let unclaimed = [Value?](repeating: nil, count: 4)
        switch node {
        case .simple(let operation, let operands):
            step.operation = operation
            if operation == .select {
                changingScope = scopes.firstSide(of: value, mask: operands[0])
            }
        case .column(let weight, let offset):
            (step.operation, weights) = (.column, [weight, offset])
        case .row: step.operation = .row
        case .read(let channel): setOperation(.read, argument: channel, results: results)
        case .gather(let table, _): setOperation(.gather, argument: table, results: results)
        case .sample(let texture, _, _):
            setOperation(.sample, argument: texture, results: unclaimed)
        case .lookUp(let table, _): setOperation(.lookUp, argument: table, results: unclaimed)
        case .interpolate(let table, _):
            setOperation(.interpolate, argument: table, results: unclaimed)
        case .texelRow(let texture, _, let start):
            setOperation(.texelRow, argument: texture, results: unclaimed)
            step.count = Int32(start)
        case .load(_, let shift): setOperation(.load, argument: shift, results: results)
        case .store: step.operation = .store
        case .write(let target, _): setOperation(.write, argument: target, results: [])
        case .assign(let value, let register):
            setOperation(.copy, argument: 0, results: [register])
            operands = [value]
        case .loopStart: (startsLoop, results) = (true, [])
        case .loopEnd(_, let mask):
            setOperation(.repeat, argument: 0, results: [])
            operands = [mask]
        default: step.operation = .copy
        }
    }

    private mutating func setOperation(
        _ operation: HalationOperation, argument: Int, results: [Value?]
    ) {
        (step.operation, step.argument) = (operation, Int32(argument))
        self.results = results
    }
}

extension Affine {
    /// The weights and the offset. It is minus zero that changes nothing when it is added: plus
    /// zero would take the sign from a product that is zero, and so from a quotient by that.
    fileprivate var numbers: [Float] { weights + [offset == 0 ? -0.0 : offset] }
}

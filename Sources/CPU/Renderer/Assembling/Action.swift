import HalationKernels

/// A step whose operands and results are still values, and not yet places in memory.
struct Action {
    var step = HalationStep()
    var operands: [Value]
    var results: [Value]
    var scope: Int
    /// The weights and the offset of each result of an affine step.
    var weights: [Float] = []
    /// For a `select`, the scope outside which it only hands on its last operand.
    var changingScope: Int?

    /// The needed nodes of a graph, in order. Sums of the same operands share one action, and so
    /// their reads.
    static func list(of graph: Graph, scopes: Scopes) -> [Action] {
        struct Family: Hashable {
            let values: [Value]
            let clamping: HalationClamping
            let scope: Int
        }
        var actions: [Action] = []
        var families: [Family: Int] = [:]
        var positions: [Value: Int] = [:]
        for (index, node) in graph.nodes.enumerated() {
            let value = Value(index: index)
            guard let scope = scopes[value] else { continue }
            positions[value] = actions.count
            var action = Action(operands: node.operands, results: [value], scope: scope)
            action.step.isUniform = graph.isUniform(value)
            switch node {
            case .constant, .loopStart:
                continue
            case .component(let component, let whole):
                if let position = positions[whole] { actions[position].results[component] = value }
                continue
            case .affine(let sum):
                let family = Family(values: sum.values, clamping: sum.clamping, scope: scope)
                if let position = families[family], actions[position].results.count < 3 {
                    actions[position].results.append(value)
                    actions[position].weights += sum.numbers
                    continue
                }
                families[family] = actions.count
                (action.step.operation, action.step.clamping) = (.affine, sum.clamping)
                action.weights = sum.numbers
            case .loopEnd(let start, let mask):
                action.become(.repeat, argument: positions[start] ?? 0, results: [])
                action.operands = [mask]
            default:
                action.describe(node, as: value, scopes: scopes)
            }
            actions.append(action)
        }
        return actions
    }

    private mutating func describe(_ node: Node, as value: Value, scopes: Scopes) {
        // Until a component claims it, a result belongs to a value that nothing reads.
        let unclaimed = (0..<4).map { Value(index: -1 - 4 * value.index - $0) }
        switch node {
        case .simple(let operation, let operands):
            step.operation = operation
            if operation == .select {
                changingScope = scopes.firstSide(of: value, mask: operands[0])
            }
        case .column(let weight, let offset):
            (step.operation, weights) = (.column, [weight, offset])
        case .row: step.operation = .row
        case .read(let channel): become(.read, argument: channel, results: results)
        case .sample(let texture, _, _): become(.sample, argument: texture, results: unclaimed)
        case .lookUp(let table, _): become(.lookUp, argument: table, results: unclaimed)
        case .interpolate(let table, _): become(.interpolate, argument: table, results: unclaimed)
        case .write(let target, _): become(.write, argument: target, results: [])
        case .assign(_, let register): become(.copy, argument: 0, results: [register])
        default: step.operation = .copy
        }
    }

    private mutating func become(_ operation: HalationOperation, argument: Int, results: [Value]) {
        (step.operation, step.argument) = (operation, Int32(argument))
        self.results = results
    }
}

extension Affine {
    /// The weights and the offset. It is minus zero that changes nothing when it is added: plus
    /// zero would take the sign from a product that is zero, and so from a quotient by that.
    fileprivate var numbers: [Float] { weights + [offset == 0 ? -0.0 : offset] }
}

/// Finds which nodes a pass needs, and for which pixels. A node that only one side of a `select`
/// needs is skipped in the strips where no pixel takes that side, so a layer costs only its area.
struct Scopes {
    /// The pixels of the parent scope for which a mask is set, or clear. Scope 0 is all pixels.
    struct Condition: Hashable {
        var parent = 0
        var mask = Value(index: -1)
        var isInverted = false
    }

    private(set) var conditions = [Condition()]
    private var indices: [Condition: Int] = [:]
    /// The scope of each node, or nil for one that nothing needs.
    private var scopes: [Int?]
    /// About how many steps each scope could save, with the scopes inside it.
    private var costs = [0]

    /// For each scope, the latest of its own mask and those around it.
    private var latestMasks = [-1]
    /// For each scope, the innermost around it that is worth its test.
    private var tested = [0]

    /// About how many steps each pixel takes, if none is skipped.
    var cost: Int { costs[0] }

    /// Testing a mask takes time too, so it is not done to save less than `worthwhileCost`.
    init(_ graph: Graph, results: [Value], worthwhileCost: Int = 4) {
        scopes = Array(repeating: nil, count: graph.nodes.count)
        let needed = graph.reach(of: results + graph.endlessLoops)
        for index in graph.nodes.indices.reversed() where needed[index] {
            let node = graph.nodes[index]
            if case .carried = node { scopes[index] = 0 }
            // A mask can guard only what comes after it.
            var scope = scopes[index] ?? 0
            while latestMasks[scope] >= index { scope = conditions[scope].parent }
            scopes[index] = scope
            if !graph.isUniform(Value(index: index)) { costs[scope] += node.cost }
            for (position, operand) in node.operands.enumerated() {
                var use = scope
                if case .simple(.select, let operands) = node, position > 0 {
                    use = add(
                        Condition(parent: scope, mask: operands[0], isInverted: position == 2))
                }
                scopes[operand.index] = scopes[operand.index].map { enclosing($0, use) } ?? use
            }
        }
        for scope in conditions.indices.dropFirst().reversed() {
            costs[conditions[scope].parent] += costs[scope]
        }
        for scope in conditions.indices.dropFirst() {
            tested.append(costs[scope] >= worthwhileCost ? scope : tested[conditions[scope].parent])
        }
    }

    /// The innermost scope of a node that is worth its test, or nil if nothing needs the node.
    subscript(value: Value) -> Int? { scopes[value.index].map { tested[$0] } }

    /// The scope in which a `select` takes anything from its first side, if that is tested.
    func firstSide(of select: Value, mask: Value) -> Int? {
        indices[Condition(parent: scopes[select.index] ?? 0, mask: mask)].flatMap {
            tested[$0] == $0 ? $0 : nil
        }
    }

    /// The smallest scope that holds two others. A scope always comes after its parent.
    private func enclosing(_ first: Int, _ second: Int) -> Int {
        var (first, second) = (first, second)
        while first != second {
            (first, second) = (conditions[max(first, second)].parent, min(first, second))
        }
        return first
    }

    private mutating func add(_ condition: Condition) -> Int {
        if let index = indices[condition] { return index }
        indices[condition] = conditions.count
        conditions.append(condition)
        costs.append(0)
        latestMasks.append(max(latestMasks[condition.parent], condition.mask.index))
        return conditions.count - 1
    }
}

extension Node {
    fileprivate var cost: Int {
        switch self {
        case .component, .constant, .loopStart: 0
        case .read, .sample, .lookUp, .interpolate, .simple(.power, _), .simple(.sine, _),
            .simple(.cosine, _), .gather, .texelRow:
            8
        default: 1
        }
    }
}

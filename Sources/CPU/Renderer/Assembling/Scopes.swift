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

    /// Testing a mask costs a step, so it is not done for fewer than this.
    private static let worthwhileCost = 4

    init(_ graph: Graph, results: [Value]) {
        scopes = Array(repeating: nil, count: graph.nodes.count)
        let needed = Self.needed(in: graph, for: results)
        for index in graph.nodes.indices.reversed() where needed[index] {
            let node = graph.nodes[index]
            if case .carried = node { scopes[index] = 0 }
            // A mask can guard only what comes after it.
            let late = chain(from: scopes[index] ?? 0).last { conditions[$0].mask.index >= index }
            let scope = late.map { conditions[$0].parent } ?? scopes[index] ?? 0
            scopes[index] = scope
            for outer in chain(from: scope) where !graph.isUniform(Value(index: index)) {
                costs[outer] += node.cost
            }
            for (position, operand) in node.operands.enumerated() {
                var use = scope
                if case .simple(.select, let operands) = node, position > 0 {
                    use = add(
                        Condition(parent: scope, mask: operands[0], isInverted: position == 2))
                }
                scopes[operand.index] = scopes[operand.index].map { enclosing($0, use) } ?? use
            }
        }
    }

    private static func needed(in graph: Graph, for results: [Value]) -> [Bool] {
        var needed = Array(repeating: false, count: graph.nodes.count)
        var pending = results
        while let value = pending.popLast() {
            guard !needed[value.index] else { continue }
            needed[value.index] = true
            pending += graph[value].operands + (graph.dependencies[value] ?? [])
        }
        return needed
    }

    /// The innermost scope of a node that is worth its test, or nil if nothing needs the node.
    subscript(value: Value) -> Int? { scopes[value.index].map(tested) }

    /// The scope in which a `select` takes anything from its first side, if that is tested.
    func firstSide(of select: Value, mask: Value) -> Int? {
        indices[Condition(parent: scopes[select.index] ?? 0, mask: mask)].flatMap {
            tested($0) == $0 ? $0 : nil
        }
    }

    private func tested(_ scope: Int) -> Int {
        chain(from: scope).first { costs[$0] >= Self.worthwhileCost } ?? 0
    }

    /// A scope and those around it, from the inside out.
    private func chain(from scope: Int) -> [Int] {
        Array(sequence(first: scope) { $0 == 0 ? nil : conditions[$0].parent })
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
        return conditions.count - 1
    }
}

extension Node {
    fileprivate var cost: Int {
        switch self {
        case .component: 0
        case .read, .sample, .lookUp, .interpolate, .simple(.power, _): 8
        default: 1
        }
    }
}

/// Some of a strip's pixels that have come the same way through a shader, and their variables.
struct Lanes {
    /// The masks that all hold for these pixels, outermost first.
    var path: [Value] = []
    /// Every scalar of every variable that is in scope.
    var cells: [Value] = []

    /// Those of the pixels for which a mask holds, or nil if it is known that there are none.
    func narrowed(to mask: Value, in graph: Graph) -> Lanes? {
        guard let truth = graph.truth(of: mask) else {
            return Lanes(path: path + [mask], cells: cells)
        }
        return truth ? self : nil
    }

    /// A mask of these pixels, among those for which the first `depth` masks of the path hold.
    func mask(below depth: Int, in graph: Graph) -> Value {
        // As a choice, each mask is skipped where no pixel has come that far.
        path.dropFirst(depth).reduce(graph.constant(true)) {
            graph.select($0, $1, else: graph.constant(false))
        }
    }

    /// The indices of the cells that hold something else for other pixels.
    func cells(changedIn other: Lanes) -> [Int] {
        cells.indices.filter { cells[$0] != other.cells[$0] }
    }

    /// Sets of pixels that have arrived at one place, as one. Each pixel keeps its own variables.
    static func joining(_ sets: [Lanes], in graph: Graph) -> Lanes? {
        guard sets.count > 1 else { return sets.first }
        // The sets that parted last are joined first, so that the two sides of a branch cancel. In
        // the order of their paths, those lie side by side.
        var stack: [Lanes] = []
        func joinTop(while isDue: (Int) -> Bool) {
            while stack.count > 1,
                case let depth = stack[stack.count - 2].sharedDepth(with: stack[stack.count - 1]),
                isDue(depth)
            {
                let last = stack.removeLast()
                stack[stack.count - 1] = stack[stack.count - 1].joined(
                    with: last, sharing: depth, in: graph)
            }
        }
        for set in sets.sorted(by: { $0.path.lexicographicallyPrecedes($1.path) }) {
            let shared = stack.last?.sharedDepth(with: set) ?? 0
            joinTop { $0 >= shared }
            stack.append(set)
        }
        joinTop { _ in true }
        return stack.first
    }

    private func sharedDepth(with other: Lanes) -> Int {
        zip(path, other.path).prefix(while: ==).count
    }

    private func joined(with other: Lanes, sharing depth: Int, in graph: Graph) -> Lanes {
        let (own, others) = (path.dropFirst(depth), other.path.dropFirst(depth))
        let areSides = own.first.map(graph.not) == others.first
        let mask = (areSides ? own.first : nil) ?? mask(below: depth, in: graph)
        var path = Array(path.prefix(depth))
        if !areSides || own.count > 1 || others.count > 1 {
            path.append(
                graph.or(self.mask(below: depth, in: graph), other.mask(below: depth, in: graph)))
        }
        return Lanes(
            path: path,
            cells: zip(cells, other.cells).map { $0 == $1 ? $0 : graph.select(mask, $0, else: $1) })
    }
}

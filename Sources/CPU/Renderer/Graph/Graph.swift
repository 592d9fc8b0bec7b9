import HalationKernels

/// One scalar of every pixel: the result of a node. Its bits are a float, an integer or a mask.
struct Value: Hashable, Comparable {
    let index: Int

    static func < (left: Value, right: Value) -> Bool { left.index < right.index }
}

/// A weighted sum of a few values, and an offset. Runs of linear maths fold into one of these.
struct Affine: Hashable {
    /// Unless something is clamped, they are in order and none has a weight of zero.
    var values: [Value] = []
    var weights: [Float] = []
    var offset: Float = 0
    var clamping = HalationClamping.nothing

    static let termLimit = 4
}

enum Node: Hashable {
    case constant(UInt32)
    /// One of the pass's values, which is given anew for each frame.
    case input(Int)
    case simple(HalationOperation, [Value])
    case affine(Affine)
    /// The pixel's centre: across, times a weight and plus an offset, and down.
    case column(weight: Float = 1, offset: Float = 0)
    case row
    case read(channel: Int)
    /// The word at an index in one of the graph's `tables`.
    case gather(table: Int, index: Value)
    /// These four have four results, which `component` picks from.
    case sample(texture: Int, x: Value, y: Value)
    case lookUp(table: Int, row: Value)
    case interpolate(table: Int, [Value])
    /// A texture's row at `y`, from `start` pixels to the right of the pass's own.
    case texelRow(texture: Int, y: Value, start: Int)
    case component(Int, of: Value)
    /// What a whole strip's register holds some pixels further on, and a value put into one.
    case load(Value, shift: Int)
    case store(Value)
    /// The same value in a register of its own.
    case spread(Value)
    case write(target: Int, [Value])

    /// A register that a loop changes, with its first value. The serial makes each one distinct.
    case carried(Value, serial: Int)
    case loopStart(serial: Int)
    case assign(Value, to: Value)
    case loopEnd(start: Value, whileAny: Value)

    var operands: [Value] {
        switch self {
        case .constant, .input, .column, .row, .read, .loopStart: []
        case .simple(_, let values), .write(_, let values), .interpolate(_, let values): values
        case .affine(let sum): sum.values
        case .lookUp(_, let value), .component(_, let value), .spread(let value),
            .carried(let value, _), .gather(_, let value), .texelRow(_, let value, _),
            .load(let value, _), .store(let value):
            [value]
        case .sample(_, let first, let second), .assign(let first, let second),
            .loopEnd(let first, let second):
            [first, second]
        }
    }
}

/// How often a value can change.
enum Rate: Comparable { case frame, row, pixel }

/// What a pass works out for each pixel, in order. Equal nodes are one node, and whatever is known
/// before the first pixel is worked out as it is added.
final class Graph {
    private(set) var nodes: [Node] = []
    /// The constant arrays that are read at an index that differs between pixels.
    var tables: [[UInt32]] = []
    /// Whether the nodes that are being added must be worked out just as they are written, and
    /// for each node whether it was so added.
    var isLiteral = false
    private(set) var literalness: [Bool] = []
    /// What the shader has declared `precise`.
    var precise: Set<Value> = []
    private var rates: [Rate] = []
    private var known: [Node: Value] = [:]
    /// For each carried register, the later nodes that it cannot do without.
    var dependencies: [Value: [Value]] = [:]
    /// The masks of loops that have no way out. Nothing reads them, and they must run all the same.
    var endlessLoops: [Value] = []
    let kernels: HalationKernels

    init(kernels: HalationKernels) {
        self.kernels = kernels
    }

    subscript(value: Value) -> Node { nodes[value.index] }

    func rate(of value: Value) -> Rate { rates[value.index] }

    /// Whether a value is the same all along a row.
    func isUniform(_ value: Value) -> Bool { rates[value.index] != .pixel }

    @discardableResult
    func add(_ node: Node) -> Value {
        if let value = known[node] {
            if isLiteral { literalness[value.index] = true }
            return value
        }
        let value = Value(index: nodes.count)
        switch node {
        case .constant, .input: rates.append(.frame)
        case .row: rates.append(.row)
        case .simple, .affine: rates.append(node.operands.reduce(.frame) { max($0, rate(of: $1)) })
        default: rates.append(.pixel)
        }
        nodes.append(node)
        literalness.append(isLiteral)
        known[node] = value
        return value
    }

    /// Forgets all but the first `count` nodes, which were only a trial.
    func rewind(to count: Int) {
        for index in count..<nodes.count {
            known[nodes[index]] = nil
            if case .carried = nodes[index] { dependencies[Value(index: index)] = nil }
        }
        nodes.removeSubrange(count...)
        rates.removeSubrange(count...)
        literalness.removeSubrange(count...)
        precise = precise.filter { $0.index < count }
        endlessLoops.removeAll { $0.index >= count }
    }

    /// For each node, whether any of `results` depends on it.
    func reach(of results: [Value]) -> [Bool] {
        var reached = Array(repeating: false, count: nodes.count)
        var pending = results
        while let value = pending.popLast() {
            guard !reached[value.index] else { continue }
            reached[value.index] = true
            pending += self[value].operands
            if case .carried = self[value] { pending += dependencies[value] ?? [] }
        }
        return reached
    }

    func constant(bits: UInt32) -> Value { add(.constant(bits)) }
    func constant(_ number: Float) -> Value { constant(bits: number.bitPattern) }
    func constant(_ truth: Bool) -> Value { constant(bits: truth ? .max : 0) }

    func bits(of value: Value) -> UInt32? {
        if case .constant(let bits) = self[value] { bits } else { nil }
    }

    func number(of value: Value) -> Float? { bits(of: value).map(Float.init(bitPattern:)) }

    /// One of the simple operations. Constants go through the very kernel that pixels would.
    func apply(_ operation: HalationOperation, _ operands: Value...) -> Value {
        apply(operation, to: operands)
    }

    func apply(_ operation: HalationOperation, to operands: [Value]) -> Value {
        guard operands.allSatisfy({ bits(of: $0) != nil }) else {
            return add(.simple(operation, operands))
        }
        let padded = operands.compactMap(bits) + [0, 0]
        return constant(bits: kernels.evaluate(operation, padded[0], padded[1], padded[2]))
    }

    /// The four results of a node that has as many.
    func components(of node: Node) -> [Value] {
        let whole = add(node)
        return (0..<4).map { add(.component($0, of: whole)) }
    }

    /// The value in a register, for the steps that take nothing else.
    func spread(_ value: Value) -> Value { isUniform(value) ? add(.spread(value)) : value }
}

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
    case simple(HalationOperation, [Value])
    case affine(Affine)
    /// The pixel's centre: across, times a weight and plus an offset, and down.
    case column(weight: Float = 1, offset: Float = 0)
    case row
    case read(channel: Int)
    /// These three have four results, which `component` picks from.
    case sample(texture: Int, x: Value, y: Value)
    case lookUp(table: Int, row: Value)
    case interpolate(table: Int, [Value])
    case component(Int, of: Value)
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
        case .constant, .column, .row, .read, .loopStart: []
        case .simple(_, let values), .write(_, let values), .interpolate(_, let values): values
        case .affine(let sum): sum.values
        case .lookUp(_, let value), .component(_, let value), .spread(let value),
            .carried(let value, _):
            [value]
        case .sample(_, let first, let second), .assign(let first, let second),
            .loopEnd(let first, let second):
            [first, second]
        }
    }
}

/// What a pass works out for each pixel, in order. Equal nodes are one node, and whatever is known
/// before the first pixel is worked out as it is added.
final class Graph {
    private(set) var nodes: [Node] = []
    /// Whether each value is the same all along a row.
    private var uniformity: [Bool] = []
    private var known: [Node: Value] = [:]
    /// For each carried register, the later nodes that it cannot do without.
    var dependencies: [Value: [Value]] = [:]
    /// The masks of loops that have no way out. Nothing reads them, and they must run all the same.
    var endlessLoops: [Value] = []
    private let kernels: HalationKernels

    init(kernels: HalationKernels) {
        self.kernels = kernels
    }

    subscript(value: Value) -> Node { nodes[value.index] }

    func isUniform(_ value: Value) -> Bool { uniformity[value.index] }

    @discardableResult
    func add(_ node: Node) -> Value {
        if let value = known[node] { return value }
        let value = Value(index: nodes.count)
        switch node {
        case .constant, .row: uniformity.append(true)
        case .simple, .affine: uniformity.append(node.operands.allSatisfy(isUniform))
        default: uniformity.append(false)
        }
        nodes.append(node)
        known[node] = value
        return value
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
        let known = operands.compactMap(bits)
        guard known.count == operands.count else { return add(.simple(operation, operands)) }
        let padded = known + [0, 0]
        return constant(bits: kernels.evaluate(operation, padded[0], padded[1], padded[2]))
    }

    /// The value in a register, for the steps that take nothing else.
    func spread(_ value: Value) -> Value { isUniform(value) ? add(.spread(value)) : value }
}

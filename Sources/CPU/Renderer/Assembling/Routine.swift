import HalationCore
import HalationKernels

/// The steps that draw one pass, and the scratch memory that they start from.
struct Routine: Sendable {
    fileprivate(set) var steps: [HalationStep] = []
    /// What the scratch memory must start with.
    fileprivate(set) var constants: [Float] = []
    /// Where the flags are, and the end of all that the steps use, in floats.
    fileprivate(set) var flags = 0
    fileprivate(set) var end = 0

    /// A routine that carries out the given writes.
    init(_ graph: Graph, writes: [Value]) {
        let scopes = Scopes(graph, results: writes + graph.endlessLoops)
        var assembler = Assembler(
            graph: graph, scopes: scopes, actions: Action.list(of: graph, scopes: scopes))
        assembler.assemble(into: &self)
    }
}

/// Gives each value its place. A register is used again as soon as it is free, which keeps a
/// strip's work in the first-level cache.
private struct Assembler {
    let graph: Graph
    let scopes: Scopes
    let actions: [Action]
    var places: [Value: Int32] = [:]
    var freeRegisters: [Int32] = []
    var testedScopes: Set<Int> = [0]

    mutating func assemble(into routine: inout Routine) {
        let weights = placeConstants(in: &routine)
        routine.flags = routine.constants.count
        routine.end = (routine.flags + scopes.conditions.count).roundedUp(
            toMultipleOf: HalationBlockLength)
        let deaths = lastUses()
        var starts: [Int32] = []
        for (position, action) in actions.enumerated() {
            starts.append(Int32(routine.steps.count))
            var (step, scope) = (action.step, action.scope)
            if !action.weights.isEmpty { step.argument = weights[position] }
            if step.operation == .repeat { step.argument = starts[Int(step.argument)] }
            let dying = deaths[position, default: []].filter { !graph.isUniform(orUnclaimed: $0) }
            // With its last operand's register for its result, a select need not always run.
            if let changing = action.changingScope, let other = action.operands.last,
                dying.contains(other)
            {
                (places[action.results[0]], scope) = (places[other], changing)
            }
            test(scope, in: &routine)
            step.flag = Int32(scope)
            setOperands(action.operands, of: &step)
            let kept = action.results.compactMap { places[$0] }
            freeRegisters += dying.filter { !action.results.contains($0) }.compactMap { places[$0] }
                .filter { !kept.contains($0) }
            step.resultCount = UInt8(action.results.count)
            step.results = Self.tuple(action.results.map { place($0, in: &routine) })
            freeRegisters += dying.filter(action.results.contains).compactMap { places[$0] }
            routine.steps.append(step)
        }
    }

    /// Returns where each action's weights are.
    private mutating func placeConstants(in routine: inout Routine) -> [Int32] {
        actions.map { action in
            for operand in action.operands where places[operand] == nil {
                guard let number = graph.number(of: operand) else { continue }
                places[operand] = Int32(routine.constants.count)
                routine.constants.append(number)
            }
            defer { routine.constants += action.weights }
            return Int32(routine.constants.count)
        }
    }

    /// The values that no action needs after each one. What a loop reads from before it lives
    /// to its end.
    private func lastUses() -> [Int: [Value]] {
        var lives: [Value: (first: Int, last: Int)] = [:]
        for (position, action) in actions.enumerated() {
            for value in action.operands + action.results {
                lives[value] = (lives[value]?.first ?? position, position)
            }
            guard action.step.operation == .repeat else { continue }
            let start = Int(action.step.argument)
            for (value, life) in lives where life.first < start && life.last >= start {
                lives[value]?.last = position
            }
        }
        return Dictionary(grouping: lives.keys.sorted()) { lives[$0]?.last ?? 0 }
    }

    private mutating func place(_ value: Value, in routine: inout Routine) -> Int32 {
        let isUniform = graph.isUniform(orUnclaimed: value)
        if let place = places[value] ?? (isUniform ? nil : freeRegisters.popLast()) {
            places[value] = place
            return place
        }
        // Without the spare block, registers could lie a multiple of 4 KiB apart, and stall loads.
        let place = routine.end + (isUniform ? 0 : HalationBlockLength)
        routine.end = place + (isUniform ? HalationBlockLength : HalationStripLength)
        places[value] = Int32(place)
        return Int32(place)
    }

    /// Makes sure that a scope's flag has been set.
    private mutating func test(_ scope: Int, in routine: inout Routine) {
        guard testedScopes.insert(scope).inserted else { return }
        let condition = scopes.conditions[scope]
        test(condition.parent, in: &routine)
        var step = HalationStep()
        (step.operation, step.argument, step.isInverted) = (
            .test, Int32(scope), condition.isInverted
        )
        step.results.0 = Int32(condition.parent)
        setOperands([condition.mask], of: &step)
        routine.steps.append(step)
    }

    private func setOperands(_ operands: [Value], of step: inout HalationStep) {
        step.operandCount = UInt8(operands.count)
        step.operands = Self.tuple(operands.map { places[$0] ?? 0 })
        step.uniformOperands = (0..<3).reduce(0) { bits, index in
            bits | (index >= operands.count || graph.isUniform(operands[index]) ? 1 << index : 0)
        }
    }

    private static func tuple(_ places: [Int32]) -> (Int32, Int32, Int32, Int32) {
        let padded = places + [0, 0, 0, 0]
        return (padded[0], padded[1], padded[2], padded[3])
    }
}

extension Graph {
    fileprivate func isUniform(orUnclaimed value: Value) -> Bool {
        value.index >= 0 && isUniform(value)
    }
}

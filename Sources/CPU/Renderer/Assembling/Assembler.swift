import HalationCore
import HalationKernels

/// Gives each value its place in the scratch memory. A register is used again as soon as it is
/// free, which keeps a strip's work in the first-level cache.
struct Assembler {
    private(set) var steps: [HalationStep] = []
    private(set) var setupCount = 0
    private(set) var constants: [Float] = []
    private(set) var inputs: [(number: Int, place: Int)] = []
    private(set) var flags = 0
    private(set) var end = 0

    private let graph: Graph
    private let scopes: Scopes
    private let runsByBlocks: Bool
    private var places: [Int32?]
    /// The values whose registers others can take over, and the registers that are free.
    private var isReusable: [Bool]
    private var freeRegisters: [Int32] = []
    /// Where the results go that nothing reads.
    private var unread: Int32 = 0
    private var testedScopes: Set<Int> = [0]

    init(_ graph: Graph, scopes: Scopes, runsByBlocks: Bool) {
        self.graph = graph
        self.scopes = scopes
        self.runsByBlocks = runsByBlocks
        places = Array(repeating: nil, count: graph.nodes.count)
        isReusable = Array(repeating: false, count: graph.nodes.count)
        var actions = Action.list(of: graph, scopes: scopes, runsByBlocks: runsByBlocks)
        placeConstants(of: &actions)
        flags = constants.count
        end = (flags + scopes.conditions.count).roundedUp(toMultipleOf: HalationBlockLength)
        unread = reserve(wholeStrip: true)
        let deaths = lastUses(in: actions)
        var (loopStarts, blocks) = ([Int32](), Int?.none)
        for (var action, dying) in zip(actions, deaths) {
            if runsByBlocks, action.phase == .body, blocks == nil {
                blocks = steps.count
                steps.append(HalationStep())
                steps[steps.count - 1].operation = .blocks
            }
            guard !action.startsLoop else {
                loopStarts.append(Int32(steps.count))
                continue
            }
            if action.step.operation == .repeat { action.step.argument = loopStarts.removeLast() }
            add(action, dying: dying)
            if action.phase == .setup { setupCount = steps.count }
            if let blocks, action.phase == .body {
                steps[blocks].count = Int32(steps.count - blocks - 1)
            }
        }
    }

    private mutating func placeConstants(of actions: inout [Action]) {
        var tables: [Int32: Int] = [:]
        for (index, action) in actions.enumerated() {
            for operand in action.operands where places[operand.index] == nil {
                if case .input(let number) = graph[operand] {
                    inputs.append((number, constants.count))
                } else if graph.bits(of: operand) == nil {
                    continue
                }
                places[operand.index] = Int32(constants.count)
                constants.append(graph.number(of: operand) ?? 0)
            }
            if !action.weights.isEmpty { actions[index].step.argument = Int32(constants.count) }
            constants += action.weights
            guard action.step.operation == .gather else { continue }
            let table = graph.tables[Int(action.step.argument)]
            let start = tables[action.step.argument] ?? appendInBlocks(table)
            tables[action.step.argument] = start
            (actions[index].step.argument, actions[index].step.count) = (
                Int32(start), Int32(table.count)
            )
        }
    }

    private mutating func appendInBlocks(_ table: [UInt32]) -> Int {
        func pad() {
            constants += repeatElement(0, count: -constants.count & (HalationBlockLength - 1))
        }
        pad()
        let start = constants.count
        constants += table.map(Float.init(bitPattern:))
        pad()
        return start
    }

    /// The values that no action needs after each one. What a loop reads or changes from before it
    /// lives to its end.
    private func lastUses(in actions: [Action]) -> [[Value]] {
        var (ends, open) = ([Int: Int](), [Int]())
        for (position, action) in actions.enumerated() {
            if action.startsLoop { open.append(position) }
            if action.step.operation == .repeat { ends[open.removeLast()] = position }
        }
        var lives = [(first: Int, last: Int)?](repeating: nil, count: graph.nodes.count)
        for (position, action) in actions.enumerated() {
            if action.startsLoop { open.append(position) }
            for value in action.operands + action.results.compactMap(\.self) {
                let life = lives[value.index] ?? (position, position)
                let loopEnd = open.first { $0 > life.first }.flatMap { ends[$0] }
                lives[value.index] = (life.first, max(life.last, loopEnd ?? position))
            }
            if action.step.operation == .repeat { open.removeLast() }
        }
        var deaths = [[Value]](repeating: [], count: actions.count)
        for case (let index, let life?) in lives.enumerated() {
            deaths[life.last].append(Value(index: index))
        }
        return deaths
    }

    private mutating func add(_ action: Action, dying all: [Value]) {
        var (step, scope) = (action.step, action.scope)
        let dying = all.filter { isReusable[$0.index] }
        // With its last operand's register for its result, a select need not always run.
        if let changing = action.changingScope, let other = action.operands.last,
            dying.contains(other),
            let result = action.results[0]
        {
            (places[result.index], isReusable[result.index], scope) = (
                places[other.index], true, changing
            )
        }
        test(scope)
        step.flag = Int32(scope)
        setOperands(action.operands, of: &step)
        for (position, operand) in action.operands.enumerated() where dying.contains(operand) {
            step.lastUses |= step.operation == .repeat ? 0 : 1 << position
        }
        let kept = action.results.compactMap { $0.flatMap { places[$0.index] } }
        freeRegisters += dying.compactMap { places[$0.index] }.filter { !kept.contains($0) }
        step.resultCount = UInt8(action.results.count)
        step.results = Self.tuple(action.results.map { $0.map { place($0, of: action) } ?? unread })
        steps.append(step)
    }

    private mutating func place(_ value: Value, of action: Action) -> Int32 {
        if let place = places[value.index] { return place }
        // What blocks load and store must last until the strip's last block is done.
        let isShared = action.phase == .reading || action.step.operation == .store
        isReusable[value.index] = !graph.isUniform(value) && !isShared
        let place =
            (isReusable[value.index] ? freeRegisters.popLast() : nil)
            ?? reserve(wholeStrip: isShared || (!runsByBlocks && !graph.isUniform(value)))
        places[value.index] = place
        return place
    }

    private mutating func reserve(wholeStrip: Bool) -> Int32 {
        // The spare blocks also keep registers from lying a multiple of 4 KiB apart, which
        // stalls loads.
        let spare = wholeStrip ? HalationBlockLength : 0
        let place = end + spare
        end = place + (wholeStrip ? HalationStripLength : HalationBlockLength) + spare
        return Int32(place)
    }

    /// Makes sure that a scope's flag has been set.
    private mutating func test(_ innermost: Int) {
        let untested = sequence(first: innermost) { [scopes] in scopes.conditions[$0].parent }
            .prefix { [testedScopes] in !testedScopes.contains($0) }
        for scope in untested.reversed() {
            testedScopes.insert(scope)
            let condition = scopes.conditions[scope]
            var step = HalationStep()
            (step.operation, step.argument, step.isInverted) = (
                .test, Int32(scope), condition.isInverted
            )
            step.results.0 = Int32(condition.parent)
            setOperands([condition.mask], of: &step)
            steps.append(step)
        }
    }

    private func setOperands(_ operands: [Value], of step: inout HalationStep) {
        step.operandCount = UInt8(operands.count)
        step.operands = Self.tuple(operands.map { places[$0.index] ?? 0 })
        step.uniformOperands = (0..<3).reduce(0) { bits, index in
            bits | (index >= operands.count || graph.isUniform(operands[index]) ? 1 << index : 0)
        }
    }

    private static func tuple(_ places: [Int32]) -> (Int32, Int32, Int32, Int32) {
        let padded = places + [0, 0, 0, 0]
        return (padded[0], padded[1], padded[2], padded[3])
    }
}

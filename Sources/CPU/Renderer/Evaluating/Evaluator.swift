import CHalationSPIRV
import HalationCore

/// Runs a shader once, on values that stand for every pixel, and so builds the graph of what it
/// does. Its parameters are known, so calls, variables and whatever is uniform leave no trace.
final class Evaluator {
    /// Gives the result of a function that the renderer supplies.
    typealias Host = (_ name: String, _ arguments: [Value]) -> [Value]

    let module: Module
    let graph: Graph
    /// Each id's scalars, type and pointer. GLSL has no recursion, so one set is enough.
    var values: [[Value]]
    private(set) var types: [Int]
    private var pointers: [Pointer?]
    /// The loops that have turned out to need a mask, and the cells that each changes.
    var maskedLoops: [Call.Loop: Set<Int>] = [:]
    private let host: Host
    private let uniforms: [Value]
    private var instructionCount = 0
    private var color: [Value] = []

    private static let instructionLimit = 10_000_000
    private static let cellLimit = 4 * Limits.shaderVariable
    private static let nodeLimit = 600_000

    /// The colour that a program's `shade` gives for each pixel.
    static func color(
        of module: Module, uniforms: [Value], in graph: Graph, host: @escaping Host
    ) throws -> [Value] {
        graph.isLiteral = true
        defer { graph.isLiteral = false }
        let evaluator = Evaluator(module, uniforms: uniforms, graph: graph, host: host)
        var lanes = Lanes()
        for instruction in module.globals {
            try evaluator.execute(instruction, for: &lanes)
        }
        _ = try evaluator.call(module.entry, arguments: [], for: &lanes)
        return evaluator.color
    }

    private init(_ module: Module, uniforms: [Value], graph: Graph, host: @escaping Host) {
        self.module = module
        self.uniforms = uniforms
        self.graph = graph
        self.host = host
        values = Array(repeating: [], count: module.idCount)
        types = Array(repeating: 0, count: module.idCount)
        pointers = Array(repeating: nil, count: module.idCount)
    }

    func zeros(ofType type: Int) -> [Value] {
        Array(repeating: graph.constant(0), count: module[type].scalarCount)
    }

    func define(_ instruction: Instruction, as scalars: [Value]) {
        values[instruction.result] = scalars
        types[instruction.result] = instruction.type
    }

    /// Counts a block of instructions, and the copying of the pixels' variables that goes with it.
    func countInstructions(in block: Block, for lanes: Lanes) throws {
        instructionCount +=
            block.instructions.count + (lanes.cells.count + 16 * lanes.path.count) / 256
        guard instructionCount < Self.instructionLimit else {
            throw Unsupported.size
        }
    }

    /// Carries out any instruction but those of control flow.
    func execute(_ instruction: Instruction, for lanes: inout Lanes) throws {
        guard graph.nodes.count < Self.nodeLimit, lanes.cells.count <= Self.cellLimit else {
            throw Unsupported.size
        }
        let words = instruction.words
        switch instruction.opcode {
        case SpvOpLoad:
            define(instruction, as: try load(words[2], from: lanes))
        case SpvOpStore:
            try pointer(words[0]).write(values[words[1]], to: &lanes.cells, in: graph)
        case SpvOpAccessChain, SpvOpInBoundsAccessChain:
            define(instruction, as: [])
            pointers[instruction.result] = try narrow(
                pointer(words[2]), ofType: module[types[words[2]]].parts[0], by: words.dropFirst(3))
        case SpvOpVariable:
            declare(instruction, in: &lanes)
        case SpvOpFunctionCall:
            define(instruction, as: try call(words[2], arguments: words.dropFirst(3), for: &lanes))
        case SpvOpExtInst where words[3] == GLSLstd450Modf.rawValue:
            let whole = values[words[4]].map(graph.truncated)
            try pointer(words[5]).write(whole, to: &lanes.cells, in: graph)
            define(instruction, as: zip(values[words[4]], whole).map(graph.difference))
        default:
            define(
                instruction,
                as: try rearrange(instruction) ?? takeApart(instruction) ?? calculate(instruction))
            if module.precise.contains(instruction.result) {
                graph.precise.formUnion(values[instruction.result])
            }
        }
    }

    private func declare(_ variable: Instruction, in lanes: inout Lanes) {
        define(variable, as: [])
        let storage = SpvStorageClass(UInt32(variable.words[2]))
        guard
            [SpvStorageClassFunction, SpvStorageClassPrivate, SpvStorageClassUniform].contains(
                storage)
        else { return }
        pointers[variable.result] = Pointer(cell: lanes.cells.count)
        let initial =
            storage == SpvStorageClassUniform
            ? uniforms : variable.words.dropFirst(3).first.map { values[$0] }
        lanes.cells += initial ?? zeros(ofType: module[variable.type].parts[0])
    }

    private func call(
        _ id: Int, arguments: ArraySlice<Int>, for lanes: inout Lanes
    ) throws -> [Value] {
        guard let function = module.functions[id] else {
            throw Unsupported("a function with no body")
        }
        if function.name == "shade", let center = arguments.first {
            try pointer(center).write(
                [graph.add(.column()), graph.add(.row)], to: &lanes.cells, in: graph)
        }
        let wasLiteral = graph.isLiteral
        graph.isLiteral = function.isLiteral ?? wasLiteral
        defer { graph.isLiteral = wasLiteral }
        if function.isSupplied {
            // glslang hands every argument over in a variable.
            return host(function.name, try arguments.flatMap { try load($0, from: lanes) })
        }
        for (parameter, argument) in zip(function.parameters, arguments) {
            define(parameter, as: values[argument])
            pointers[parameter.result] = pointers[argument]
        }
        let result = try Call(function, evaluator: self).run(for: &lanes)
        if function.name == "shade" { color = result }
        return result
    }

    private func pointer(_ id: Int) throws -> Pointer {
        guard let pointer = pointers[id] else {
            throw Unsupported("a built-in variable of compute shaders")
        }
        return pointer
    }

    private func load(_ id: Int, from lanes: Lanes) throws -> [Value] {
        try pointer(id).read(
            module[module[types[id]].parts[0]].scalarCount, from: lanes.cells, in: graph)
    }

    /// A pointer to one part of a composite.
    func narrow(_ whole: Pointer, ofType type: Int, by indices: ArraySlice<Int>) -> Pointer {
        var (pointer, type) = (whole, type)
        for index in indices.map({ values[$0][0] }) {
            let shape = module[type]
            if shape.parts.count > 1 {
                // A struct's member is always known.
                let part = module.part(Int(graph.bits(of: index) ?? 0), of: type)
                (pointer, type) = (pointer.advanced(by: part.offset), part.type)
            } else {
                type = shape.parts[0]
                pointer = pointer.element(
                    at: index, of: shape.partCount, stride: module[type].scalarCount, in: graph)
            }
        }
        return pointer
    }
}

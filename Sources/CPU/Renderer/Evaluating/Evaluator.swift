import CHalationSPIRV
import HalationCore

/// Runs a shader once, on values that stand for every pixel, and so builds the graph of what it
/// does. Its parameters are known, so calls, variables and whatever is uniform leave no trace.
final class Evaluator {
    /// Where a pointer may point: the first of the cells, for the pixels of each mask.
    typealias Places = [(cell: Int, mask: Value)]

    /// Gives the result of a function that the renderer supplies, or nil for any other.
    typealias Host = (_ name: String, _ arguments: [Value]) -> [Value]?

    let module: Module
    let graph: Graph
    /// Each id's scalars, type and places. GLSL has no recursion, so one set is enough.
    var values: [[Value]]
    private(set) var types: [Int]
    var places: [Places]
    private let host: Host
    private let uniforms: [Value]
    private var instructionCount = 0
    private var color: [Value] = []

    private static let instructionLimit = 4_000_000
    private static let nodeLimit = 200_000

    /// The colour that a program's `shade` gives for each pixel.
    static func color(
        of module: Module, uniforms: [Value], in graph: Graph, host: @escaping Host
    ) throws -> [Value] {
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
        places = Array(repeating: [], count: module.idCount)
    }

    func zeros(ofType type: Int) -> [Value] {
        Array(repeating: graph.constant(0), count: module[type].scalarCount)
    }

    func define(_ instruction: Instruction, as scalars: [Value]) {
        values[instruction.result] = scalars
        types[instruction.result] = instruction.type
    }

    /// Carries out any instruction but those that steer.
    func execute(_ instruction: Instruction, for lanes: inout Lanes) throws {
        instructionCount += 1
        guard instructionCount < Self.instructionLimit, graph.nodes.count < Self.nodeLimit,
            lanes.cells.count <= Module.scalarLimit
        else { throw Unsupported.size }
        let words = instruction.words
        switch instruction.opcode {
        case SpvOpLoad:
            define(instruction, as: try load(words[2], from: lanes))
        case SpvOpStore:
            store(values[words[1]], at: places[words[0]], in: &lanes.cells)
        case SpvOpAccessChain, SpvOpInBoundsAccessChain:
            define(instruction, as: [])
            places[instruction.result] = try narrow(
                places[words[2]], ofType: module[types[words[2]]].parts[0], by: words.dropFirst(3))
        case SpvOpVariable:
            declare(instruction, in: &lanes)
        case SpvOpFunctionCall:
            define(instruction, as: try call(words[2], arguments: words.dropFirst(3), for: &lanes))
        default:
            define(instruction, as: try rearrange(instruction) ?? calculate(instruction))
        }
    }

    private func declare(_ variable: Instruction, in lanes: inout Lanes) {
        define(variable, as: [])
        let storage = SpvStorageClass(UInt32(variable.words[2]))
        guard
            [SpvStorageClassFunction, SpvStorageClassPrivate, SpvStorageClassUniform].contains(
                storage)
        else { return }
        places[variable.result] = [(lanes.cells.count, graph.constant(true))]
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
            store([graph.add(.column()), graph.add(.row)], at: places[center], in: &lanes.cells)
        }
        // glslang hands every argument over in a variable.
        let scalars = try arguments.flatMap {
            values[$0].isEmpty ? try load($0, from: lanes) : values[$0]
        }
        if let result = host(function.name, scalars) { return result }
        for (parameter, argument) in zip(function.parameters, arguments) {
            define(parameter, as: values[argument])
            places[parameter.result] = places[argument]
        }
        let result = try Call(function, evaluator: self).run(for: &lanes)
        if function.name == "shade" { color = result }
        return result
    }

    /// An index that is out of range reads the first element, and writes nowhere.
    private func load(_ pointer: Int, from lanes: Lanes) throws -> [Value] {
        guard !places[pointer].isEmpty else {
            throw Unsupported("a built-in variable of compute shaders")
        }
        return read(
            module[module[types[pointer]].parts[0]].scalarCount, at: places[pointer],
            in: lanes.cells)
    }

    func read(_ count: Int, at places: Places, in cells: [Value]) -> [Value] {
        (0..<count).map { offset in
            places.dropFirst().reduce(cells[places[0].cell + offset]) {
                graph.select($1.mask, cells[$1.cell + offset], else: $0)
            }
        }
    }

    func store(_ scalars: [Value], at places: Places, in cells: inout [Value]) {
        for (cell, mask) in places {
            for (offset, scalar) in scalars.enumerated() {
                cells[cell + offset] = graph.select(mask, scalar, else: cells[cell + offset])
            }
        }
    }

    /// The places of one part of a composite. An index that differs between pixels gives several.
    func narrow(_ places: Places, ofType type: Int, by indices: ArraySlice<Int>) throws -> Places {
        guard let index = indices.first.map({ values[$0][0] }) else { return places }
        let count = module[type].partCount
        let known = graph.bits(of: index).map {
            Int(Int32(bitPattern: $0)).clamped(to: 0...count - 1)
        }
        guard known != nil || places.count * count <= 4_096 else { throw Unsupported.size }
        let narrowed = (known.map { $0..<$0 + 1 } ?? 0..<count).flatMap { part in
            let matches =
                known == nil
                ? graph.apply(.integerEqual, index, graph.constant(bits: UInt32(part)))
                : graph.constant(true)
            return places.map {
                ($0.cell + module.part(part, of: type).offset, graph.and($0.mask, matches))
            }
        }
        return try narrow(
            narrowed, ofType: module.part(known ?? 0, of: type).type, by: indices.dropFirst())
    }
}

import CHalationSPIRV
import HalationPasses

typealias Instruction = SPIRV.Instruction

/// A SPIR-V type, as a flat list of 32-bit scalars.
struct Shape: Sendable {
    var scalarCount = 1
    /// The types of a struct's members, or the one type of a composite's elements or of what a
    /// pointer points to.
    var parts: [Int] = []
    /// How many elements or members it has.
    var partCount = 0
}

struct Block: Sendable {
    /// Its instructions, of which the last says where to go on.
    var instructions: [Instruction] = []
    /// If a loop starts here, the label of the block after it.
    var loopExit: Int?
}

struct Function: Sendable {
    let id: Int
    let name: String
    let resultType: Int
    /// Whether the renderer supplies it.
    let isSupplied: Bool
    /// Whether its maths must be done just as it is written, or nil to do as its caller does.
    let isLiteral: Bool?
    var parameters: [Instruction] = []
    /// In glslang's order, in which a construct's blocks all come before the one that follows it.
    var blocks: [Block] = []
    /// The index of each label's block.
    var labels: [Int: Int] = [:]
    var phis: [Instruction] = []
}

/// A shader as glslang emits it, sorted into types, globals and functions.
struct Module: Sendable {
    /// One more than the largest id.
    let idCount: Int
    private(set) var entry = 0
    /// Constants and global variables, in order.
    private(set) var globals: [Instruction] = []
    private(set) var functions: [Int: Function] = [:]
    /// The results that are declared `precise`.
    private(set) var precise: Set<Int> = []
    private var shapes: [Shape]
    private var integers: [Int: Int] = [:]

    init(_ spirv: SPIRV, of program: Program) throws {
        idCount = spirv.idCount
        shapes = Array(repeating: Shape(), count: idCount)
        for instruction in spirv.globals {
            try declare(instruction)
        }
        for code in spirv.functions {
            let name = spirv.names[code[0].result] ?? ""
            var function = Function(
                id: code[0].result, name: name, resultType: code[0].type,
                isSupplied: program.isSupplied(function: name),
                isLiteral: program.isLiteral(function: name))
            for instruction in code.dropFirst().dropLast() {
                function.add(instruction)
            }
            functions[function.id] = function
        }
    }

    subscript(type: Int) -> Shape { shapes[type] }

    /// The type of a composite's part, and the first of its scalars.
    func part(_ index: Int, of type: Int) -> (type: Int, offset: Int) {
        let parts = self[type].parts
        guard parts.count > 1 else { return (parts[0], index * self[parts[0]].scalarCount) }
        return (parts[index], parts[..<index].reduce(0) { $0 + self[$1].scalarCount })
    }

    private mutating func declare(_ instruction: Instruction) throws {
        let words = instruction.words
        switch instruction.opcode {
        case SpvOpEntryPoint:
            entry = words[1]
        case SpvOpDecorate where words[1] == SpvDecorationNoContraction.rawValue:
            precise.insert(words[0])
        case SpvOpTypeVoid:
            shapes[words[0]] = Shape(scalarCount: 0)
        case SpvOpTypeInt, SpvOpTypeFloat:
            guard words[1] == 32 else { throw Unsupported("\(words[1])-bit numbers") }
        case SpvOpTypeVector, SpvOpTypeMatrix, SpvOpTypeArray:
            let count = instruction.opcode == SpvOpTypeArray ? integers[words[2]] ?? 1 : words[2]
            shapes[words[0]] = Shape(
                scalarCount: count * self[words[1]].scalarCount, parts: [words[1]], partCount: count
            )
        case SpvOpTypeStruct:
            let members = Array(words.dropFirst())
            shapes[words[0]] = Shape(
                scalarCount: members.reduce(0) { $0 + self[$1].scalarCount }, parts: members,
                partCount: members.count)
        case SpvOpTypePointer:
            shapes[words[0]] = Shape(parts: [words[2]])
        case SpvOpConstant:
            integers[instruction.result] = words[2]
            globals.append(instruction)
        case SpvOpConstantTrue, SpvOpConstantFalse, SpvOpConstantComposite, SpvOpConstantNull,
            SpvOpUndef, SpvOpVariable:
            globals.append(instruction)
        default:
            break
        }
    }
}

extension Function {
    fileprivate mutating func add(_ instruction: Instruction) {
        switch instruction.opcode {
        case SpvOpFunctionParameter:
            parameters.append(instruction)
        case SpvOpLabel:
            labels[instruction.words[0]] = blocks.count
            blocks.append(Block())
        case SpvOpLoopMerge:
            blocks[blocks.count - 1].loopExit = instruction.words[0]
        case SpvOpSelectionMerge, SpvOpLine, SpvOpNoLine:
            break
        default:
            if instruction.opcode == SpvOpPhi { phis.append(instruction) }
            blocks[blocks.count - 1].instructions.append(instruction)
        }
    }
}

import CHalationSPIRV
import HalationCore

/// One SPIR-V instruction. Its words are those after the opcode.
struct Instruction: Sendable {
    let opcode: SpvOp
    let words: [Int]

    /// Most instructions start with their result's type and its id, and go on with operands.
    var type: Int { words[0] }
    var result: Int { words[1] }
    var operands: ArraySlice<Int> { words.dropFirst(2) }
}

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
    let name: String
    let resultType: Int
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
    private(set) var shapes: [Int: Shape] = [:]
    /// Constants and global variables, in order.
    private(set) var globals: [Instruction] = []
    private(set) var functions: [Int: Function] = [:]
    private var names: [Int: String] = [:]
    private var integers: [Int: Int] = [:]

    /// The most scalars that a shader's variables may hold.
    static let scalarLimit = 1 << 16

    init(_ words: [UInt32]) throws {
        idCount = Int(words[3])
        var rest = words.dropFirst(5)
        var current: (id: Int, function: Function)?
        while let head = rest.first {
            let length = max(Int(head >> 16), 1)
            let instruction = Instruction(
                opcode: SpvOp(head & 0xFFFF), words: rest.prefix(length).dropFirst().map(Int.init))
            rest = rest.dropFirst(length)
            if instruction.opcode == SpvOpFunction {
                current = (
                    instruction.result,
                    Function(name: names[instruction.result] ?? "", resultType: instruction.type)
                )
            } else if instruction.opcode == SpvOpFunctionEnd, let finished = current.take() {
                functions[finished.id] = finished.function
            } else if current != nil {
                current?.function.add(instruction)
            } else {
                try declare(instruction)
            }
        }
    }

    subscript(type: Int) -> Shape { shapes[type] ?? Shape() }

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
        case SpvOpName:
            // A function's name goes on with its signature, after a bracket.
            let bytes = words.dropFirst().flatMap { word in
                (0..<4).map { UInt8(word >> (8 * $0) & 0xFF) }
            }
            names[words[0]] = String(
                decoding: bytes.prefix { $0 != 0 && $0 != UInt8(ascii: "(") }, as: UTF8.self)
        case SpvOpTypeVoid:
            shapes[words[0]] = Shape(scalarCount: 0)
        case SpvOpTypeInt, SpvOpTypeFloat:
            guard words[1] == 32 else { throw Unsupported("\(words[1])-bit numbers") }
        case SpvOpTypeVector, SpvOpTypeMatrix, SpvOpTypeArray:
            let count = instruction.opcode == SpvOpTypeArray ? integers[words[2]] ?? 1 : words[2]
            shapes[words[0]] = Shape(
                scalarCount: count * self[words[1]].scalarCount, parts: [words[1]], partCount: count
            )
            guard self[words[0]].scalarCount <= Self.scalarLimit else { throw Unsupported.size }
        case SpvOpTypeStruct:
            let members = Array(words.dropFirst())
            shapes[words[0]] = Shape(
                scalarCount: members.reduce(0) { $0 + self[$1].scalarCount }, parts: members,
                partCount: members.count)
            guard self[words[0]].scalarCount <= Self.scalarLimit else { throw Unsupported.size }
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

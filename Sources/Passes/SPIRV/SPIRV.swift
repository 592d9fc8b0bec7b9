import CHalationSPIRV
import HalationCore

/// A module as glslang emits it, in a form that can be measured and amended.
package struct SPIRV: Sendable {
    package struct Instruction: Sendable {
        package var opcode: SpvOp
        /// Those after the opcode.
        package var words: [Int]

        /// Most instructions start with their result's type and its id, and go on with operands.
        package var type: Int { words[0] }
        package var result: Int { words[1] }
        package var operands: ArraySlice<Int> { words.dropFirst(2) }

        init(_ opcode: SpvOp, _ words: [Int]) {
            self.opcode = opcode
            self.words = words
        }
    }

    /// All that comes before the first function.
    package var globals: [Instruction] = []
    /// Each from its `OpFunction` to its `OpFunctionEnd`.
    package var functions: [[Instruction]] = []
    /// The names in the GLSL, by their ids.
    package private(set) var names: [Int: String] = [:]
    private var header: [UInt32]

    /// One more than the largest id.
    package var idCount: Int { Int(header[3]) }

    /// An instruction's length has 16 bits, and a composite spends three words on itself.
    private static let longestComposite = 0xFFFF - 3

    /// Throws if an instruction is too long to be written down. glslang lets its length wrap
    /// around, and nothing after it could be read.
    init(_ words: [UInt32]) throws(HalationError) {
        header = Array(words.prefix(5))
        var rest = words.dropFirst(5)
        // The ids of the numbers above `longestComposite`, and of the array types that long.
        var tooLong: Set<Int> = []
        while let head = rest.first {
            let (opcode, length) = (SpvOp(head & 0xFFFF), Int(head >> 16))
            let isComposite = opcode == SpvOpConstantComposite || opcode == SpvOpCompositeConstruct
            guard length > 0, !(isComposite && tooLong.contains(Int(rest[rest.startIndex + 1])))
            else {
                throw HalationError(
                    .limitExceeded,
                    "a list of values or cases is too long. An array may list up to "
                        + "\(Self.longestComposite) elements.")
            }
            let instruction = Instruction(opcode, rest.prefix(length).dropFirst().map(Int.init))
            if opcode == SpvOpConstant, instruction.words[2] > Self.longestComposite {
                tooLong.insert(instruction.result)
            } else if opcode == SpvOpTypeArray, tooLong.contains(instruction.words[2]) {
                tooLong.insert(instruction.words[0])
            }
            if opcode == SpvOpName {
                // A function's name goes on with its signature, after a bracket.
                names[instruction.words[0]] = rest.prefix(length).dropFirst(2).withUnsafeBytes {
                    String(
                        decoding: $0.prefix { $0 != 0 && $0 != UInt8(ascii: "(") }, as: UTF8.self)
                }
            }
            rest = rest.dropFirst(length)
            if opcode == SpvOpFunction { functions.append([]) }
            if functions.isEmpty {
                globals.append(instruction)
            } else {
                functions[functions.count - 1].append(instruction)
            }
        }
    }

    package var words: [UInt32] {
        var words = header
        for instruction in globals + functions.joined() {
            words.append(UInt32(instruction.words.count + 1) << 16 | instruction.opcode.rawValue)
            words += instruction.words.lazy.map(UInt32.init)
        }
        return words
    }

    func id(named name: String) -> Int? { names.first { $0.value == name }?.key }

    mutating func newID() -> Int {
        header[3] += 1
        return idCount - 1
    }

    /// Adds a constant of a type, and returns its id.
    mutating func constant(_ value: Int, ofType type: Int) -> Int {
        let id = newID()
        globals.append(Instruction(SpvOpConstant, [type, id, value]))
        return id
    }

    /// The declaration of each type, by its id.
    var types: [Int: Instruction] {
        let opcodes = SpvOpTypeVoid.rawValue...SpvOpTypeFunction.rawValue
        return Dictionary(
            uniqueKeysWithValues: globals.filter { opcodes.contains($0.opcode.rawValue) }
                .map { ($0.words[0], $0) })
    }

    /// The first word of each number that is a constant, by its id.
    var constants: [Int: Int] {
        Dictionary(
            uniqueKeysWithValues: globals.filter { $0.opcode == SpvOpConstant }
                .map { ($0.result, $0.words[2]) })
    }

    /// The functions' indices, each after all that it calls. GLSL has no recursion.
    var calleesFirst: [Int] {
        let indices = Dictionary(
            uniqueKeysWithValues: functions.enumerated().map { ($1[0].result, $0) })
        var (order, seen) = ([Int](), Set<Int>())
        var pending = functions.indices.map { (index: $0, isOpened: false) }
        while let (index, isOpened) = pending.popLast() {
            if isOpened { order.append(index) }
            guard !isOpened, seen.insert(index).inserted else { continue }
            pending.append((index, true))
            pending += functions[index].compactMap { $0.callee.flatMap { indices[$0] } }.map {
                ($0, false)
            }
        }
        return order
    }
}

extension SPIRV.Instruction {
    /// The id of the function that it calls.
    var callee: Int? { opcode == SpvOpFunctionCall ? words[2] : nil }
}

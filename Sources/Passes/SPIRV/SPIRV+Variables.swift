import CHalationSPIRV

extension SPIRV {
    /// What belongs to one invocation. Only such variables may have a first value.
    private static let ownStorage = [SpvStorageClassPrivate, SpvStorageClassFunction].map {
        Int($0.rawValue)
    }
    /// All that a shader can declare for itself, which includes a compute hook's `shared` memory.
    private static let declaredStorage = ownStorage + [Int(SpvStorageClassWorkgroup.rawValue)]

    /// Before each read of a constant array, glslang copies all of it into a variable. This makes
    /// the array that variable's first value instead, so that no loop seems to change it.
    mutating func hoistTables() {
        let composites = Set(globals.filter { $0.opcode == SpvOpConstantComposite }.map(\.result))
        for index in functions.indices {
            let stores = functions[index].filter {
                $0.opcode == SpvOpStore && names[$0.words[0]] == "indexable"
            }
            // A user's own variable may have that name, and be changed in other ways.
            let changed = changedVariables(in: functions[index])
            let tables = Dictionary(grouping: stores) { $0.words[0] }.compactMapValues {
                $0.count == 1 && composites.contains($0[0].words[1]) ? $0[0].words[1] : nil
            }.filter { !changed.contains($0.key) }
            guard !tables.isEmpty else { continue }
            functions[index] = functions[index].compactMap { instruction in
                if instruction.opcode == SpvOpStore, tables[instruction.words[0]] != nil {
                    return nil
                }
                guard instruction.opcode == SpvOpVariable, let table = tables[instruction.result]
                else {
                    return instruction
                }
                return Instruction(SpvOpVariable, instruction.words + [table])
            }
        }
    }

    /// The variables of which a function changes a part, or that it hands to another.
    private func changedVariables(in function: [Instruction]) -> Set<Int> {
        var (roots, changed) = ([Int: Int](), Set<Int>())
        for instruction in function {
            let words = instruction.words
            switch instruction.opcode {
            case SpvOpAccessChain: roots[words[1]] = roots[words[2]] ?? words[2]
            case SpvOpStore: if let root = roots[words[0]] { changed.insert(root) }
            case SpvOpFunctionCall, SpvOpExtInst: changed.formUnion(words.map { roots[$0] ?? $0 })
            default: break
            }
        }
        return changed
    }

    /// Starts every variable at zero. WebGL and the CPU renderer do that, and shaders have come to
    /// rely on it. Drivers drop the zeros that are overwritten.
    package mutating func zeroVariables() {
        let types = types
        var zeros: [Int: Int] = [:]
        let declared = globals
        globals = []
        func zeroed(_ instruction: Instruction) -> Instruction {
            guard instruction.opcode == SpvOpVariable, instruction.words.count == 3,
                Self.ownStorage.contains(instruction.words[2]),
                let type = types[instruction.type]?.words[2]
            else { return instruction }
            let zero = zeros[type] ?? newID()
            if zeros.updateValue(zero, forKey: type) == nil {
                globals.append(Instruction(SpvOpConstantNull, [type, zero]))
            }
            return Instruction(SpvOpVariable, instruction.words + [zero])
        }
        for instruction in declared {
            globals.append(zeroed(instruction))
        }
        functions = functions.map { $0.map(zeroed) }
    }

    /// Holds each index into a shader's own arrays, matrices and vectors to their ends, as the CPU
    /// renderer does. A driver may read or write anything there.
    package mutating func clampIndices() {
        let (types, constants) = (types, constants)
        let signed = types.values.first { $0.opcode == SpvOpTypeInt && $0.words[1...] == [32, 1] }
        guard let integer = signed?.words[0],
            let library = globals.first(where: { $0.opcode == SpvOpExtInstImport })?.words[0]
        else { return }
        var typeOfID: [Int: Int] = [:]
        for instruction in globals + functions.joined()
        where halation_has_typed_result(instruction.opcode) {
            typeOfID[instruction.result] = instruction.type
        }
        var numbers: [Int: Int] = [:]
        func number(_ value: Int) -> Int {
            numbers[value] = numbers[value] ?? constant(value, ofType: integer)
            return numbers[value, default: 0]
        }
        functions = functions.map { function in
            function.flatMap { instruction -> [Instruction] in
                let isChain = instruction.opcode == SpvOpAccessChain
                guard isChain || instruction.opcode == SpvOpVectorExtractDynamic,
                    let base = typeOfID[instruction.words[2]].flatMap({ types[$0] }),
                    !isChain || Self.declaredStorage.contains(base.words[1])
                else { return [instruction] }
                var (instruction, clamps) = (instruction, [Instruction]())
                var whole = isChain ? types[base.words[2]] : base
                for (position, index) in instruction.words.enumerated().dropFirst(3) {
                    guard let type = whole else { break }
                    let isStruct = type.opcode == SpvOpTypeStruct
                    whole = types[type.words[isStruct ? 1 + constants[index, default: 0] : 1]]
                    guard constants[index] == nil else { continue }
                    let count =
                        type.opcode == SpvOpTypeArray
                        ? constants[type.words[2]] ?? 1 : type.words[2]
                    instruction.words[position] = newID()
                    let call = [
                        library, Int(GLSLstd450SClamp.rawValue), index, number(0),
                        number(count - 1),
                    ]
                    clamps.append(
                        Instruction(SpvOpExtInst, [integer, instruction.words[position]] + call))
                }
                return clamps + [instruction]
            }
        }
    }
}

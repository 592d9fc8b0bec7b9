import CHalationSPIRV

extension SPIRV {
    private static let ignoringNaN = [
        GLSLstd450FMin.rawValue: GLSLstd450NMin, GLSLstd450FMax.rawValue: GLSLstd450NMax,
        GLSLstd450FClamp.rawValue: GLSLstd450NClamp,
    ]

    /// Gives GLSL's own functions the CPU renderer's results where a driver may choose. `min`,
    /// `max` and `clamp` ignore NaN, `mix` has its ends exactly, and `tanh` does not overflow.
    package mutating func defineEdgeCases() {
        let types = types
        var known: [[Int]: Int] = [:]
        func number(_ value: Float, ofType type: Int) -> Int {
            let key = [type, Int(value.bitPattern)]
            if let id = known[key] { return id }
            guard let vector = types[type], vector.opcode == SpvOpTypeVector else {
                known[key] = constant(key[1], ofType: type)
                return known[key, default: 0]
            }
            let parts = Array(
                repeating: number(value, ofType: vector.words[1]), count: vector.words[2])
            let id = newID()
            globals.append(Instruction(SpvOpConstantComposite, [type, id] + parts))
            known[key] = id
            return id
        }
        func hasFloats(_ type: Int) -> Bool {
            guard let own = types[type] else { return false }
            return own.opcode == SpvOpTypeVector ? hasFloats(own.words[1]) : own.words.last == 32
        }
        func rewritten(_ instruction: Instruction) -> [Instruction] {
            guard instruction.opcode == SpvOpExtInst else { return [instruction] }
            var (call, words) = (instruction, instruction.words)
            let (type, function) = (call.type, UInt32(words[3]))
            if let replacement = Self.ignoringNaN[function] {
                call.words[3] = Int(replacement.rawValue)
            } else if function == GLSLstd450FMix.rawValue, hasFloats(type) {
                let (rest, first, second) = (newID(), newID(), newID())
                return [
                    Instruction(SpvOpFSub, [type, rest, number(1, ofType: type), words[6]]),
                    Instruction(SpvOpFMul, [type, first, words[4], rest]),
                    Instruction(SpvOpFMul, [type, second, words[5], words[6]]),
                    Instruction(SpvOpFAdd, [type, call.result, first, second]),
                ]
            } else if function == GLSLstd450Tanh.rawValue, hasFloats(type) {
                // From 10 on, it rounds to 1.
                (words[1], words[3]) = (newID(), Int(GLSLstd450FClamp.rawValue))
                call.words[4] = words[1]
                let ends = [number(-10, ofType: type), number(10, ofType: type)]
                return [Instruction(SpvOpExtInst, words + ends), call]
            }
            return [call]
        }
        let original = functions
        functions = original.map { $0.flatMap(rewritten) }
    }
}

import CHalationSPIRV

extension Evaluator {
    /// The result of an instruction that takes numbers apart or has two results, or else nil.
    func takeApart(_ instruction: Instruction) -> [Value]? {
        let ids = instruction.operands
        /// A struct of two vectors.
        func pair(_ first: (Value, Value) -> Value, _ second: (Value, Value) -> Value) -> [Value] {
            mapComponents(of: ids) { first($0[0], $0[1]) }
                + mapComponents(of: ids) { second($0[0], $0[1]) }
        }
        func one(where mask: Value) -> Value { graph.apply(.and, mask, graph.constant(bits: 1)) }
        switch instruction.opcode {
        case SpvOpBitFieldInsert:
            return mapComponents(of: ids) {
                graph.inserting($0[1], into: $0[0], offset: $0[2], count: $0[3])
            }
        case SpvOpBitFieldSExtract, SpvOpBitFieldUExtract:
            let isSigned = instruction.opcode == SpvOpBitFieldSExtract
            return mapComponents(of: ids) {
                graph.field(of: $0[0], offset: $0[1], count: $0[2], isSigned: isSigned)
            }
        case SpvOpBitReverse:
            return mapComponents(of: ids) { graph.reversed($0[0]) }
        case SpvOpBitCount:
            return mapComponents(of: ids) { graph.bitCount($0[0]) }
        case SpvOpIAddCarry:
            return pair(
                { graph.apply(.integerAdd, $0, $1) },
                { one(where: graph.isLess(unsigned: graph.apply(.integerAdd, $0, $1), $0)) })
        case SpvOpISubBorrow:
            return pair(
                { graph.apply(.integerSubtract, $0, $1) },
                { one(where: graph.isLess(unsigned: $0, $1)) })
        case SpvOpUMulExtended, SpvOpSMulExtended:
            let isSigned = instruction.opcode == SpvOpSMulExtended
            return pair(
                { graph.apply(.integerMultiply, $0, $1) },
                { graph.highProduct($0, $1, isSigned: isSigned) })
        default:
            return nil
        }
    }

    /// The same for GLSL's built-in functions of one argument.
    func takeApart(_ function: GLSLstd450, _ x: [Value]) -> [Value]? {
        switch function {
        case GLSLstd450ModfStruct:
            x.map { graph.difference($0, graph.truncated($0)) } + x.map(graph.truncated)
        case GLSLstd450FrexpStruct:
            x.map { graph.split($0).significand } + x.map { graph.split($0).exponent }
        case GLSLstd450FindILsb: x.map(graph.lowestBit)
        case GLSLstd450FindUMsb: x.map(graph.highestBit)
        case GLSLstd450FindSMsb:
            x.map { graph.highestBit(graph.apply(.exclusiveOr, $0, graph.isNegative(integer: $0))) }
        case GLSLstd450PackUnorm2x16, GLSLstd450PackUnorm4x8:
            [graph.packed(normalized: x, isSigned: false)]
        case GLSLstd450PackSnorm2x16, GLSLstd450PackSnorm4x8:
            [graph.packed(normalized: x, isSigned: true)]
        case GLSLstd450PackHalf2x16: [graph.packed(x.map(graph.half))]
        case GLSLstd450UnpackUnorm2x16: graph.unpacked(normalized: x[0], count: 2, isSigned: false)
        case GLSLstd450UnpackUnorm4x8: graph.unpacked(normalized: x[0], count: 4, isSigned: false)
        case GLSLstd450UnpackSnorm2x16: graph.unpacked(normalized: x[0], count: 2, isSigned: true)
        case GLSLstd450UnpackSnorm4x8: graph.unpacked(normalized: x[0], count: 4, isSigned: true)
        case GLSLstd450UnpackHalf2x16: graph.halves(in: x[0])
        default: nil
        }
    }
}

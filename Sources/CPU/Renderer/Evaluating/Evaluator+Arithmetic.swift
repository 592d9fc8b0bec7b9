import CHalationSPIRV
import HalationKernels

extension Evaluator {
    /// The result of one of SPIR-V's own instructions for arithmetic and logic.
    func calculate(_ instruction: Instruction) throws -> [Value] {
        let words = instruction.words
        switch instruction.opcode {
        case SpvOpExtInst:
            return try evaluateFunction(GLSLstd450(UInt32(words[3])), of: words.dropFirst(4))
        case SpvOpDot:
            return [graph.dot(values[words[2]], values[words[3]])]
        case SpvOpMatrixTimesVector:
            return rows(of: words[2]).map { graph.dot($0, values[words[3]]) }
        case SpvOpVectorTimesMatrix:
            return columns(of: words[3]).map { graph.dot(values[words[2]], $0) }
        case SpvOpMatrixTimesMatrix:
            return columns(of: words[3]).flatMap { column in
                rows(of: words[2]).map { graph.dot($0, column) }
            }
        case SpvOpOuterProduct:
            return values[words[3]].flatMap { factor in
                values[words[2]].map { graph.product($0, factor) }
            }
        case SpvOpAny:
            return [values[words[2]].reduce(graph.constant(false), graph.or)]
        case SpvOpAll:
            return [values[words[2]].reduce(graph.constant(true), graph.and)]
        default:
            // Some instructions that are not understood have operands that are no ids.
            let ids = instruction.operands.filter {
                values.indices.contains($0) && !values[$0].isEmpty
            }
            let refusal = Unsupported("SPIR-V instruction \(instruction.opcode.rawValue)")
            guard !ids.isEmpty else { throw refusal }
            return try mapComponents(of: ids[...]) { operands in
                let (opcode, padded) = (instruction.opcode, operands + [operands[0], operands[0]])
                guard
                    let result = float(opcode, padded[0], padded[1]) ?? logic(
                        opcode, padded[0], padded[1], padded[2])
                        ?? integer(opcode, padded[0], padded[1])
                else { throw refusal }
                return result
            }
        }
    }

    private func float(_ opcode: SpvOp, _ x: Value, _ y: Value) -> Value? {
        switch opcode {
        case SpvOpFAdd: graph.sum(x, y)
        case SpvOpFSub: graph.difference(x, y)
        case SpvOpFMul, SpvOpVectorTimesScalar, SpvOpMatrixTimesScalar: graph.product(x, y)
        case SpvOpFDiv: graph.quotient(x, y)
        case SpvOpFMod: graph.modulo(x, y)
        case SpvOpFNegate: graph.scaled(x, by: -1)
        case SpvOpFOrdLessThan: graph.apply(.less, x, y)
        case SpvOpFOrdGreaterThan: graph.apply(.less, y, x)
        case SpvOpFOrdLessThanEqual: graph.apply(.lessOrEqual, x, y)
        case SpvOpFOrdGreaterThanEqual: graph.apply(.lessOrEqual, y, x)
        case SpvOpFOrdEqual: graph.apply(.equal, x, y)
        case SpvOpFOrdNotEqual, SpvOpFUnordNotEqual, SpvOpIsNan:
            graph.not(graph.apply(.equal, x, y))
        case SpvOpIsInf: graph.apply(.equal, graph.magnitude(x), graph.constant(.infinity))
        case SpvOpConvertFToS: graph.apply(.toSigned, x)
        case SpvOpConvertFToU: graph.apply(.toUnsigned, x)
        case SpvOpConvertSToF: graph.apply(.fromSigned, x)
        case SpvOpConvertUToF: graph.apply(.fromUnsigned, x)
        default: nil
        }
    }

    private func logic(_ opcode: SpvOp, _ x: Value, _ y: Value, _ z: Value) -> Value? {
        switch opcode {
        case SpvOpSelect: graph.select(x, y, else: z)
        case SpvOpLogicalAnd: graph.and(x, y)
        case SpvOpLogicalOr: graph.or(x, y)
        case SpvOpLogicalNot, SpvOpNot: graph.not(x)
        case SpvOpLogicalEqual, SpvOpIEqual: graph.apply(.integerEqual, x, y)
        case SpvOpLogicalNotEqual, SpvOpINotEqual: graph.not(graph.apply(.integerEqual, x, y))
        case SpvOpSLessThan: graph.apply(.integerLess, x, y)
        case SpvOpSGreaterThan: graph.apply(.integerLess, y, x)
        case SpvOpSLessThanEqual: graph.not(graph.apply(.integerLess, y, x))
        case SpvOpSGreaterThanEqual: graph.not(graph.apply(.integerLess, x, y))
        case SpvOpULessThan: graph.isLess(unsigned: x, y)
        case SpvOpUGreaterThan: graph.isLess(unsigned: y, x)
        case SpvOpULessThanEqual: graph.not(graph.isLess(unsigned: y, x))
        case SpvOpUGreaterThanEqual: graph.not(graph.isLess(unsigned: x, y))
        default: nil
        }
    }

    private func integer(_ opcode: SpvOp, _ x: Value, _ y: Value) -> Value? {
        switch opcode {
        case SpvOpIAdd: graph.apply(.integerAdd, x, y)
        case SpvOpISub: graph.apply(.integerSubtract, x, y)
        case SpvOpIMul: graph.apply(.integerMultiply, x, y)
        case SpvOpSNegate: graph.apply(.integerSubtract, graph.constant(bits: 0), x)
        case SpvOpUDiv: graph.apply(.unsignedDivide, x, y)
        case SpvOpSDiv: graph.quotient(signed: x, y)
        case SpvOpUMod: graph.remainder(of: x, y, quotient: graph.apply(.unsignedDivide, x, y))
        case SpvOpSMod: graph.modulo(signed: x, y)
        case SpvOpShiftLeftLogical: graph.apply(.shiftLeft, x, y)
        case SpvOpShiftRightLogical: graph.apply(.shiftRight, x, y)
        case SpvOpShiftRightArithmetic: graph.apply(.shiftRightSigned, x, y)
        case SpvOpBitwiseAnd: graph.apply(.and, x, y)
        case SpvOpBitwiseOr: graph.apply(.or, x, y)
        case SpvOpBitwiseXor: graph.apply(.exclusiveOr, x, y)
        default: nil
        }
    }
}

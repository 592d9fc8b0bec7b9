import CHalationSPIRV

extension Evaluator {
    /// The result of an instruction that only names or moves scalars, or nil for any other.
    func rearrange(_ instruction: Instruction) -> [Value]? {
        let words = instruction.words
        switch instruction.opcode {
        case SpvOpCompositeExtract:
            let start = offset(of: words.dropFirst(3), in: types[words[2]])
            return Array(values[words[2]][start...].prefix(module[instruction.type].scalarCount))
        case SpvOpCompositeInsert:
            var whole = values[words[3]]
            let start = offset(of: words.dropFirst(4), in: instruction.type)
            whole.replaceSubrange(start..<start + values[words[2]].count, with: values[words[2]])
            return whole
        case SpvOpCompositeConstruct, SpvOpConstantComposite, SpvOpCopyObject, SpvOpBitcast:
            return instruction.operands.flatMap { values[$0] }
        case SpvOpVectorShuffle:
            let both = values[words[2]] + values[words[3]]
            return words.dropFirst(4).map { both[min($0, both.count - 1)] }
        case SpvOpVectorExtractDynamic:
            let place = narrow(Pointer(cell: 0), ofType: types[words[2]], by: words.suffix(1))
            return place.read(1, from: values[words[2]], in: graph)
        case SpvOpTranspose:
            return rows(of: words[2]).flatMap(\.self)
        case SpvOpConstant:
            return [graph.constant(bits: UInt32(words[2]))]
        case SpvOpConstantTrue, SpvOpConstantFalse:
            return [graph.constant(instruction.opcode == SpvOpConstantTrue)]
        case SpvOpConstantNull, SpvOpUndef:
            return zeros(ofType: instruction.type)
        default:
            return nil
        }
    }

    private func offset(of indices: ArraySlice<Int>, in type: Int) -> Int {
        guard let index = indices.first else { return 0 }
        let part = module.part(index, of: type)
        return part.offset + offset(of: indices.dropFirst(), in: part.type)
    }

    /// A matrix's scalars, column by column.
    func columns(of matrix: Int) -> [[Value]] {
        let height = values[matrix].count / module[types[matrix]].partCount
        return stride(from: 0, to: values[matrix].count, by: height).map {
            Array(values[matrix][$0..<$0 + height])
        }
    }

    func rows(of matrix: Int) -> [[Value]] {
        let columns = columns(of: matrix)
        return columns[0].indices.map { row in columns.map { $0[row] } }
    }

    /// Applies a function to each component of some ids. A scalar among vectors serves for all.
    func mapComponents(
        of ids: ArraySlice<Int>, _ function: ([Value]) throws -> Value
    ) rethrows -> [Value] {
        try (0..<(ids.map { values[$0].count }.max() ?? 0)).map { component in
            try function(ids.map { values[$0][min(component, values[$0].count - 1)] })
        }
    }
}

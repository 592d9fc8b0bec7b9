import HalationKernels

extension Graph {
    /// A value that rises evenly along a row, from `offset` at the first pixel.
    private struct Ramp {
        var slope = 0.0
        var offset: Double

        static func + (left: Ramp, right: Ramp) -> Ramp {
            Ramp(slope: left.slope + right.slope, offset: left.offset + right.offset)
        }

        static func * (ramp: Ramp, factor: Double) -> Ramp {
            Ramp(slope: ramp.slope * factor, offset: ramp.offset * factor)
        }
    }

    /// A bilinear read of a texture that is `width` pixels wide, for a pass of `columns`. Where
    /// each pixel reads one texel further on than the last, that takes only plain loads.
    func sample(texture: Int, width: Int, x: Value, y: Value, columns: Int) -> [Value] {
        var budget = 200
        // Samplers keep eight bits of a position's fraction.
        guard isUniform(y),
            let ramp = ramp(of: x, over: columns, budget: &budget).map({ $0 * Double(width) }),
            abs(ramp.slope - 1) * Double(columns) < 1.0 / 512, abs(ramp.offset) < 1e6
        else { return components(of: .sample(texture: texture, x: x, y: y)) }
        let fixed = Int(((ramp.offset - 0.5) * 256).rounded())
        func texels(at column: Int) -> [Value] {
            // One unpacked row serves a block's worth of offsets.
            let start =
                ((column + HalationBlockLength / 2) & -HalationBlockLength) - HalationBlockLength
                / 2
            return components(of: .texelRow(texture: texture, y: y, start: start)).map {
                add(.load($0, shift: column - start))
            }
        }
        let (left, fraction) = (texels(at: fixed >> 8), constant(Float(fixed & 255) / 256))
        guard fixed & 255 != 0 else { return left }
        return zip(left, texels(at: (fixed >> 8) + 1)).map { mix($0, $1, by: fraction) }
    }

    private func ramp(
        of value: Value, isInteger: Bool = false, over columns: Int, budget: inout Int
    ) -> Ramp? {
        budget -= 1
        switch self[value] {
        case .constant(let bits):
            return Ramp(
                offset: isInteger
                    ? Double(Int32(bitPattern: bits)) : Double(Float(bitPattern: bits)))
        case .column where !isInteger:
            return Ramp(slope: 1, offset: 0.5)
        case .simple(let operation, let operands) where budget > 0:
            let takesIntegers = [.fromSigned, .integerAdd, .integerSubtract].contains(operation)
            let givesInteger = [.toSigned, .integerAdd, .integerSubtract].contains(operation)
            let ramps = operands.compactMap {
                ramp(of: $0, isInteger: takesIntegers, over: columns, budget: &budget)
            }
            guard givesInteger == isInteger, ramps.count == operands.count else { return nil }
            return Self.ramp(operation, of: ramps, over: columns)
        default:
            return nil
        }
    }

    private static func ramp(
        _ operation: HalationOperation, of ramps: [Ramp], over columns: Int
    ) -> Ramp? {
        let (first, last) = (ramps[0], ramps[ramps.count - 1])
        switch operation {
        case .add, .integerAdd: return first + last
        case .subtract, .integerSubtract: return first + last * -1
        case .multiply where first.slope == 0: return last * first.offset
        case .multiply where last.slope == 0: return first * last.offset
        case .divide where last.slope == 0: return first * (1 / last.offset)
        case .fromSigned: return first
        case .toSigned where first.slope < 0 || first.offset < 0: return nil
        case .floor, .round, .toSigned:
            // The steps must be whole, and no pixel may come near a place where rounding could tip.
            let start = first.offset + (operation == .round ? 0.5 : 0)
            let whole = Ramp(slope: first.slope.rounded(), offset: start.rounded(.down))
            let isSafe =
                abs(first.slope - whole.slope) * Double(columns) < 0.05
                && abs(start - whole.offset - 0.5) < 0.4
            return isSafe ? whole : nil
        default: return nil
        }
    }
}

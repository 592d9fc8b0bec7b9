import CHalationSPIRV

extension Evaluator {
    /// The result of one of GLSL's built-in functions.
    func evaluateFunction(_ function: GLSLstd450, of ids: ArraySlice<Int>) throws -> [Value] {
        let refusal = Unsupported("GLSL.std.450 function \(function.rawValue)")
        guard ids.allSatisfy({ !values[$0].isEmpty }) else { throw refusal }
        let whole =
            geometry(function, of: Array(ids)) ?? takeApart(function, values[ids[ids.startIndex]])
        if let whole { return whole }
        return try mapComponents(of: ids) { operands in
            let (x, y, z) = (
                operands[0], operands[min(1, operands.count - 1)], operands[operands.count - 1]
            )
            guard
                let result = common(function, x, y, z) ?? analytic(function, x, y)
                    ?? integer(function, x, y, z)
            else { throw refusal }
            return result
        }
    }

    private func common(_ function: GLSLstd450, _ x: Value, _ y: Value, _ z: Value) -> Value? {
        switch function {
        case GLSLstd450FMix: graph.mix(x, y, by: z)
        case GLSLstd450FClamp: graph.clamp(x, y, z)
        case GLSLstd450FMin: graph.minimum(x, y)
        case GLSLstd450FMax: graph.maximum(x, y)
        case GLSLstd450FAbs: graph.magnitude(x)
        case GLSLstd450FSign: graph.sign(x)
        case GLSLstd450Floor: graph.apply(.floor, x)
        case GLSLstd450Ceil: graph.scaled(graph.apply(.floor, graph.scaled(x, by: -1)), by: -1)
        case GLSLstd450Trunc: graph.truncated(x)
        case GLSLstd450Round, GLSLstd450RoundEven: graph.apply(.round, x)
        case GLSLstd450Fract: graph.difference(x, graph.apply(.floor, x))
        case GLSLstd450Ldexp: graph.scaled(x, exponent: y)
        case GLSLstd450Step: graph.apply(.and, graph.apply(.lessOrEqual, x, y), graph.constant(1))
        case GLSLstd450SmoothStep: graph.smoothStep(x, y, z)
        case GLSLstd450Fma: graph.sum(graph.product(x, y), z)
        case GLSLstd450Radians: graph.scaled(x, by: .pi / 180)
        case GLSLstd450Degrees: graph.scaled(x, by: 180 / .pi)
        default: nil
        }
    }

    private func analytic(_ function: GLSLstd450, _ x: Value, _ y: Value) -> Value? {
        func exponentials(sign: Float) -> Value {
            graph.sum(
                graph.scaled(graph.exponential(x), by: 0.5),
                graph.scaled(graph.exponential(graph.scaled(x, by: -1)), by: sign / 2))
        }
        return switch function {
        case GLSLstd450Pow: graph.power(x, y)
        case GLSLstd450Exp: graph.exponential(x)
        case GLSLstd450Log: graph.logarithm(x)
        case GLSLstd450Exp2: graph.apply(.exp2, x)
        case GLSLstd450Log2: graph.apply(.log2, x)
        case GLSLstd450Sqrt: graph.apply(.squareRoot, x)
        case GLSLstd450InverseSqrt: graph.quotient(graph.constant(1), graph.apply(.squareRoot, x))
        case GLSLstd450Sin: graph.apply(.sine, x)
        case GLSLstd450Cos: graph.apply(.cosine, x)
        case GLSLstd450Tan: graph.quotient(graph.apply(.sine, x), graph.apply(.cosine, x))
        case GLSLstd450Asin:
            graph.apply(.arctangent, x, graph.root(ofSquare: x, times: -1, plus: 1))
        case GLSLstd450Acos:
            graph.apply(.arctangent, graph.root(ofSquare: x, times: -1, plus: 1), x)
        case GLSLstd450Atan: graph.apply(.arctangent, x, graph.constant(1))
        case GLSLstd450Atan2: graph.apply(.arctangent, x, y)
        case GLSLstd450Sinh: exponentials(sign: -1)
        case GLSLstd450Cosh: exponentials(sign: 1)
        case GLSLstd450Tanh: graph.hyperbolicTangent(x)
        case GLSLstd450Asinh: graph.logarithm(graph.sum(x, graph.root(ofSquare: x, plus: 1)))
        case GLSLstd450Acosh: graph.logarithm(graph.sum(x, graph.root(ofSquare: x, plus: -1)))
        case GLSLstd450Atanh:
            graph.scaled(
                graph.logarithm(
                    graph.quotient(
                        graph.scaled(x, by: 1, plus: 1), graph.scaled(x, by: -1, plus: 1))), by: 0.5
            )
        default: nil
        }
    }

    private func integer(_ function: GLSLstd450, _ x: Value, _ y: Value, _ z: Value) -> Value? {
        let isSigned = [GLSLstd450SMin, GLSLstd450SMax, GLSLstd450SClamp, GLSLstd450SSign].contains(
            function)
        func ordered(_ first: Value, _ second: Value) -> (low: Value, high: Value) {
            guard !isSigned else {
                return (
                    graph.apply(.integerMinimum, first, second),
                    graph.apply(.integerMaximum, first, second)
                )
            }
            let isLess = graph.isLess(unsigned: first, second)
            return (
                graph.select(isLess, first, else: second), graph.select(isLess, second, else: first)
            )
        }
        return switch function {
        case GLSLstd450SAbs: graph.magnitude(integer: x)
        case GLSLstd450SSign:
            ordered(ordered(x, graph.constant(bits: .max)).high, graph.constant(bits: 1)).low
        case GLSLstd450SMin, GLSLstd450UMin: ordered(x, y).low
        case GLSLstd450SMax, GLSLstd450UMax: ordered(x, y).high
        case GLSLstd450SClamp, GLSLstd450UClamp: ordered(ordered(x, y).high, z).low
        default: nil
        }
    }

    private func geometry(_ function: GLSLstd450, of ids: [Int]) -> [Value]? {
        let (x, y, z) = (
            values[ids[0]], values[ids[min(1, ids.count - 1)]], values[ids[ids.count - 1]]
        )
        switch function {
        case GLSLstd450Length:
            return [graph.length(x)]
        case GLSLstd450Distance:
            return [graph.length(zip(x, y).map(graph.difference))]
        case GLSLstd450Normalize:
            let factor = graph.quotient(graph.constant(1), graph.length(x))
            return x.map { graph.product($0, factor) }
        case GLSLstd450Cross:
            return [(1, 2), (2, 0), (0, 1)].map {
                graph.difference(graph.product(x[$0], y[$1]), graph.product(x[$1], y[$0]))
            }
        case GLSLstd450Reflect:
            return graph.moved(x, along: y, by: graph.scaled(graph.dot(x, y), by: -2))
        case GLSLstd450Refract:
            return graph.refracted(x, normal: y, ratio: z[0])
        case GLSLstd450FaceForward:
            let faces = graph.apply(.less, graph.dot(y, z), graph.constant(0))
            return x.map { graph.select(faces, $0, else: graph.scaled($0, by: -1)) }
        case GLSLstd450Determinant:
            return [graph.determinant(columns(of: ids[0]))]
        case GLSLstd450MatrixInverse:
            return graph.inverse(columns(of: ids[0]))
        default:
            return nil
        }
    }
}

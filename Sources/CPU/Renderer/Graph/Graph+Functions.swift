// The functions of GLSL that are made from the simple operations, by its specification's formulas.
extension Graph {
    private var signBit: Value { constant(bits: 1 << 31) }

    func magnitude(_ x: Value) -> Value { apply(.and, x, constant(bits: ~(1 << 31))) }

    func sign(_ x: Value) -> Value {
        let unit = apply(.or, apply(.and, x, signBit), constant(1))
        return select(apply(.equal, x, constant(0)), constant(0), else: unit)
    }

    func truncated(_ x: Value) -> Value {
        apply(.or, apply(.floor, magnitude(x)), apply(.and, x, signBit))
    }

    func modulo(_ x: Value, _ y: Value) -> Value {
        // A true division, so that a whole multiple leaves nothing over.
        difference(x, product(y, apply(.floor, apply(.divide, x, y))))
    }

    func power(_ x: Value, _ y: Value) -> Value {
        switch number(of: y) {
        case 0: constant(1)
        case 0.5: apply(.squareRoot, x)
        case 1: x
        case 2: product(x, x)
        case 3: product(product(x, x), x)
        default: apply(.power, x, y)
        }
    }

    func exponential(_ x: Value) -> Value { apply(.exp2, scaled(x, by: 1.442695)) }

    /// Beyond 10 it is 1 to a float's precision, and further out the powers would overflow.
    func hyperbolicTangent(_ x: Value) -> Value {
        let power = exponential(scaled(clamp(x, constant(-10), constant(10)), by: 2))
        return quotient(sum(power, constant(-1)), sum(power, constant(1)))
    }

    func logarithm(_ x: Value) -> Value { scaled(apply(.log2, x), by: 0.6931472) }

    /// The square root of `factor` times the square of `x`, plus `offset`. Rounding can take a
    /// colour just outside its range, so less than zero counts as zero.
    func root(ofSquare x: Value, times factor: Float = 1, plus offset: Float) -> Value {
        apply(
            .squareRoot,
            maximum(scaled(product(x, x), by: factor, plus: offset), constant(0)))
    }

    func smoothStep(_ low: Value, _ high: Value, _ x: Value) -> Value {
        let fraction = clamp(
            quotient(difference(x, low), difference(high, low)), constant(0), constant(1))
        return product(product(fraction, fraction), scaled(fraction, by: -2, plus: 3))
    }

    func length(_ vector: [Value]) -> Value {
        vector.count == 1 ? magnitude(vector[0]) : apply(.squareRoot, dot(vector, vector))
    }

    /// `vector` plus `direction` times `factor`.
    func moved(_ vector: [Value], along direction: [Value], by factor: Value) -> [Value] {
        zip(vector, direction).map { sum($0, product($1, factor)) }
    }

    func refracted(_ ray: [Value], normal: [Value], ratio: Value) -> [Value] {
        let cosine = dot(normal, ray)
        let sineSquared = product(
            product(ratio, ratio), scaled(product(cosine, cosine), by: -1, plus: 1))
        let rest = scaled(sineSquared, by: -1, plus: 1)
        let factor = scaled(sum(product(ratio, cosine), apply(.squareRoot, rest)), by: -1)
        return moved(ray.map { product($0, ratio) }, along: normal, by: factor)
            .map { select(apply(.less, rest, constant(0)), constant(0), else: $0) }
    }

    /// The determinant of a square matrix, by expansion along its first column.
    func determinant(_ columns: [[Value]]) -> Value {
        guard let first = columns.first else { return constant(1) }
        return dot(first, first.indices.map { cofactor(columns, column: 0, row: $0) })
    }

    func inverse(_ columns: [[Value]]) -> [Value] {
        let factor = quotient(constant(1), determinant(columns))
        return columns.indices.flatMap { column in
            columns.indices.map { product(cofactor(columns, column: $0, row: column), factor) }
        }
    }

    private func cofactor(_ columns: [[Value]], column: Int, row: Int) -> Value {
        let minor = columns.indices.filter { $0 != column }.map {
            Array(columns[$0][..<row] + columns[$0][(row + 1)...])
        }
        return scaled(determinant(minor), by: (column + row).isMultiple(of: 2) ? 1 : -1)
    }

    func isNegative(integer x: Value) -> Value { apply(.shiftRightSigned, x, constant(bits: 31)) }

    /// The integer, negated where the mask is set.
    func negated(integer x: Value, where mask: Value) -> Value {
        apply(.integerSubtract, apply(.exclusiveOr, x, mask), mask)
    }

    func magnitude(integer x: Value) -> Value { negated(integer: x, where: isNegative(integer: x)) }

    func isLess(unsigned x: Value, _ y: Value) -> Value {
        apply(.integerLess, apply(.exclusiveOr, x, signBit), apply(.exclusiveOr, y, signBit))
    }

    func quotient(signed x: Value, _ y: Value) -> Value {
        let size = apply(.unsignedDivide, magnitude(integer: x), magnitude(integer: y))
        return negated(integer: size, where: isNegative(integer: apply(.exclusiveOr, x, y)))
    }

    func remainder(of x: Value, _ y: Value, quotient: Value) -> Value {
        apply(.integerSubtract, x, apply(.integerMultiply, quotient, y))
    }

    /// The remainder that has the divisor's sign.
    func modulo(signed x: Value, _ y: Value) -> Value {
        let rest = remainder(of: x, y, quotient: quotient(signed: x, y))
        let differs = and(
            isNegative(integer: apply(.exclusiveOr, rest, y)),
            not(apply(.integerEqual, rest, constant(bits: 0))))
        return apply(.integerAdd, rest, apply(.and, y, differs))
    }
}

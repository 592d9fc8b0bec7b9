// Float arithmetic, just as it is written. These take only the short cuts that change no bit of a
// finite result, so one call gives one value wherever it stands.
extension Graph {
    func sum(_ first: Value, _ second: Value) -> Value {
        if number(of: first) == 0 { return second }
        if number(of: second) == 0 { return first }
        return apply(.add, min(first, second), max(first, second))
    }

    func difference(_ first: Value, _ second: Value) -> Value {
        number(of: second) == 0 ? first : apply(.subtract, first, second)
    }

    func product(_ first: Value, _ second: Value) -> Value {
        for (factor, other) in [(first, second), (second, first)] {
            if number(of: factor) == 1 { return other }
            if number(of: factor) == 0, number(of: other) == nil { return constant(0) }
        }
        return apply(.multiply, min(first, second), max(first, second))
    }

    func quotient(_ first: Value, _ second: Value) -> Value {
        // Only a power of two has an exact reciprocal.
        guard let divisor = number(of: second), divisor.significand == 1, (1 / divisor).isNormal
        else {
            return apply(.divide, first, second)
        }
        return scaled(first, by: 1 / divisor)
    }

    func scaled(_ value: Value, by factor: Float, plus offset: Float = 0) -> Value {
        sum(product(value, constant(factor)), constant(offset))
    }

    func mix(_ first: Value, _ second: Value, by fraction: Value) -> Value {
        if first == second || number(of: fraction) == 0 { return first }
        return number(of: fraction) == 1 ? second : apply(.mix, first, second, fraction)
    }

    /// The terms are added from the last to the first, as Mesa's drivers add them. A hash of the
    /// sum then gives the same pattern as on those.
    func dot(_ first: some Sequence<Value>, _ second: some Sequence<Value>) -> Value {
        zip(first, second).map(product).reversed().reduce(constant(0), sum)
    }

    /// As on GPUs, this and `maximum` ignore an operand that is NaN.
    func minimum(_ first: Value, _ second: Value) -> Value {
        let (other, bound) = number(of: first) == nil ? (first, second) : (second, first)
        return apply(number(of: bound)?.isNaN == false ? .minimum : .leastNumber, other, bound)
    }

    func maximum(_ first: Value, _ second: Value) -> Value {
        let (other, bound) = number(of: first) == nil ? (first, second) : (second, first)
        return apply(number(of: bound)?.isNaN == false ? .maximum : .greatestNumber, other, bound)
    }

    func clamp(_ value: Value, _ low: Value, _ high: Value) -> Value {
        number(of: low) == 0 && number(of: high) == 1
            ? saturated(value) : minimum(maximum(value, low), high)
    }

    func saturated(_ value: Value) -> Value {
        guard number(of: value) == nil else {
            return apply(.multiplySaturating, value, constant(1))
        }
        return add(.affine(Affine(clamping: value)))
    }
}

/// Adds sums and products to a graph in whatever order is quickest, which rounds differently from
/// the order that they were written in. A chain of colour matrices, gains and offsets comes out
/// as one step.
struct LinearFolder {
    let graph: Graph
    /// The sums that others must take as they were rounded, and not term by term.
    var settled: Set<Value> = []

    func sum(_ first: Value, _ second: Value) -> Value {
        if graph.number(of: first) == nil, graph.number(of: second) == nil {
            for (product, other) in [(second, first), (first, second)]
            where !graph.isUniform(product) {
                guard case .simple(.multiply, let factors) = graph[product] else { continue }
                return graph.apply(.multiplyAdd, factors[0], factors[1], other)
            }
            // The terms of one sum are all registers, or all the same along the row.
            if graph.isUniform(first) != graph.isUniform(second) {
                return graph.apply(.add, first, second)
            }
        }
        let (left, right) = (form(of: first), form(of: second))
        let choices = [(left, right), (left, Affine(second)), (Affine(first), right)].lazy.map(+)
        return value(
            of: choices.first { $0.values.count <= Affine.termLimit } ?? Affine(first)
                + Affine(second))
    }

    func difference(_ first: Value, _ second: Value) -> Value { sum(first, scaled(second, by: -1)) }

    func product(_ first: Value, _ second: Value) -> Value {
        if let factor = graph.number(of: first) { return scaled(second, by: factor) }
        if let factor = graph.number(of: second) { return scaled(first, by: factor) }
        return graph.apply(.multiply, min(first, second), max(first, second))
    }

    func quotient(_ first: Value, _ second: Value) -> Value {
        guard graph.number(of: first) == nil, let divisor = graph.number(of: second),
            divisor.isNormal
        else {
            return graph.apply(.divide, first, second)
        }
        return scaled(first, by: 1 / divisor)
    }

    func scaled(_ value: Value, by factor: Float, plus offset: Float = 0) -> Value {
        guard factor != 0 else { return graph.constant(offset) }
        // An infinite factor would turn an offset of zero into NaN.
        guard factor.isFinite else {
            return graph.apply(.multiplyAdd, value, graph.constant(factor), graph.constant(offset))
        }
        var sum = form(of: value)
        sum.weights = sum.weights.map { $0 * factor }
        sum.offset = sum.offset * factor + offset
        return self.value(of: sum)
    }

    func mix(_ first: Value, _ second: Value, by fraction: Value) -> Value {
        if first == second { return first }
        if let fraction = graph.number(of: fraction) {
            return sum(scaled(first, by: 1 - fraction), scaled(second, by: fraction))
        }
        if let low = graph.number(of: first), let high = graph.number(of: second) {
            return scaled(fraction, by: high - low, plus: low)
        }
        return graph.apply(.mix, first, second, fraction)
    }

    func saturated(_ value: Value) -> Value {
        guard graph.number(of: value) == nil, !settled.contains(value) else {
            return graph.saturated(value)
        }
        switch graph[value] {
        case .simple(.multiply, let factors):
            // A colour matrix and then a gain, as in a vignette, end in one step.
            for (color, gain) in [(factors[0], factors[1]), (factors[1], factors[0])]
            where !graph.isUniform(color) && !graph.isUniform(gain) {
                guard case .affine(let sum) = graph[color], sum.clamping == .nothing,
                    sum.values.count == 3
                else { continue }
                return graph.add(
                    .affine(
                        Affine(
                            values: sum.values + [gain], weights: sum.weights + [0],
                            offset: sum.offset, clamping: .products)))
            }
            return graph.apply(.multiplySaturating, factors[0], factors[1])
        case .simple(.multiplySaturating, _):
            return value
        case .affine(let sum) where [.results, .products].contains(sum.clamping):
            return value
        case .affine(var sum) where sum.clamping == .nothing:
            sum.clamping = .results
            return graph.add(.affine(sum))
        default:
            return graph.add(.affine(Affine(clamping: value)))
        }
    }

    private func form(of value: Value) -> Affine {
        switch graph[value] {
        case .constant(let bits): Affine(offset: Float(bitPattern: bits))
        case _ where settled.contains(value): Affine(value)
        case .affine(let sum) where sum.clamping == .nothing: sum
        case .affine(let sum) where sum.clamping == .operands:
            zip(sum.values, sum.weights).reduce(Affine(offset: sum.offset)) {
                $0 + Affine(values: [graph.add(.affine(Affine(clamping: $1.0)))], weights: [$1.1])
            }
        case .column(let weight, let offset):
            Affine(values: [graph.add(.column())], weights: [weight], offset: offset)
        default: Affine(value)
        }
    }

    private func value(of sum: Affine) -> Value {
        guard let first = sum.values.first else { return graph.constant(sum.offset) }
        if sum.values.count == 1, graph[first] == .column() {
            return graph.add(.column(weight: sum.weights[0], offset: sum.offset))
        }
        guard sum != Affine(first) else { return first }
        // Values that are only clamped on their way into a sum need no steps of their own.
        let unclamped = sum.values.compactMap { value in
            graph[value].operands.first { graph[value] == .affine(Affine(clamping: $0)) }
        }
        guard unclamped.count == sum.values.count else { return graph.add(.affine(sum)) }
        return graph.add(
            .affine(
                Affine(
                    values: unclamped, weights: sum.weights, offset: sum.offset, clamping: .operands
                )))
    }
}

extension Affine {
    fileprivate init(_ value: Value) {
        self.init(values: [value], weights: [1])
    }

    init(clamping value: Value) {
        self.init(values: [value], weights: [1], clamping: .results)
    }

    fileprivate static func + (left: Affine, right: Affine) -> Affine {
        var terms: [(value: Value, weight: Float)] = Array(zip(left.values, left.weights))
        for (value, weight) in zip(right.values, right.weights) {
            let index = terms.firstIndex { $0.value >= value } ?? terms.count
            if index == terms.count || terms[index].value != value {
                terms.insert((value, 0), at: index)
            }
            terms[index].weight += weight
        }
        terms.removeAll { $0.weight == 0 }
        return Affine(
            values: terms.map(\.value), weights: terms.map(\.weight),
            offset: left.offset + right.offset)
    }
}

// Masks, which have all their bits set where they are true.
extension Graph {
    func truth(of mask: Value) -> Bool? { bits(of: mask).map { $0 != 0 } }

    /// The mask that this one is the opposite of, if it was made so.
    func opposite(of mask: Value) -> Value? {
        guard case .simple(.exclusiveOr, let operands) = self[mask], bits(of: operands[1]) == .max
        else { return nil }
        return operands[0]
    }

    func not(_ mask: Value) -> Value {
        opposite(of: mask) ?? apply(.exclusiveOr, mask, constant(true))
    }

    func and(_ first: Value, _ second: Value) -> Value {
        if let truth = truth(of: first) { return truth ? second : first }
        if let truth = truth(of: second) { return truth ? first : second }
        // As a choice, this lets a row that fails the first test skip the second.
        if isUniform(first), !isUniform(second) {
            return select(first, second, else: constant(false))
        }
        return first == second ? first : apply(.and, first, second)
    }

    func or(_ first: Value, _ second: Value) -> Value {
        if let truth = truth(of: first) { return truth ? first : second }
        if let truth = truth(of: second) { return truth ? second : first }
        return first == second ? first : apply(.or, first, second)
    }

    func select(_ mask: Value, _ chosen: Value, else other: Value) -> Value {
        if chosen == other { return chosen }
        if let truth = truth(of: mask) { return truth ? chosen : other }
        if let mask = opposite(of: mask) { return apply(.select, mask, other, chosen) }
        return apply(.select, mask, chosen, other)
    }
}

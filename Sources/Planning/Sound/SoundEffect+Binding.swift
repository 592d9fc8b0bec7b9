import HalationCore
import HalationTimeline

extension SoundEffect {
    /// The enabled effects of a list whose key path is `place`, with their values checked.
    static func chain(_ effects: [Effect], place: String) throws -> [Use] {
        try effects.checkCount(place: place)
        return try effects.enumerated().filter(\.element.enabled).map { index, effect in
            let place = "\(place)[\(index)]"
            guard let known = allCases.first(where: { $0.name == effect.name.lowercased() }) else {
                let names = allCases.map(\.name)
                let hint = effect.name.suggestion(among: names)
                throw HalationError(
                    .unknownEffect,
                    "no sound effect is named \(effect.name.quoted)."
                        + (hint.isEmpty ? " Use \(names.listed(with: "or"))." : hint),
                    place: place)
            }
            return Use(known, values: try known.values(effect.params, place: place))
        }
    }

    private func values(
        _ params: [String: Animated<ParameterValue>], place: String
    ) throws -> [String: Double] {
        var values = Dictionary(uniqueKeysWithValues: parameters.map { ($0.name, $0.defaultValue) })
        for (key, value) in params.sorted(by: { $0.key < $1.key }) {
            guard let parameter = parameters.first(where: { $0.name == key.lowercased() }) else {
                throw HalationError(
                    .unknownKey,
                    "\(name) has no parameter \(key.quoted). "
                        + "It has \(parameters.map(\.name).listed(with: "and")).",
                    place: place)
            }
            let place = "\(place).params.\(key)"
            guard value.keyframes.count == 1, let numbers = value.keyframes[0].value.numbers,
                numbers.count == 1
            else {
                throw HalationError(
                    .invalidValue, "this must be one number, with no keyframes", place: place)
            }
            values[parameter.name] = try numbers[0].checked(within: parameter.range, place: place)
        }
        return values
    }
}

import HalationCore
import HalationEffects
import HalationTimeline

/// An effect or a transition that has been found, with a curve for each of its parameters.
struct BoundEffect: Sendable {
    let definition: EffectDefinition
    private let curves: [Curve]

    init(
        _ name: String, params: [String: Animated<ParameterValue>], isTransition: Bool,
        library: EffectLibrary, place: String
    ) throws {
        definition = try locating(place: place) { try library.definition(named: name) }
        guard (definition.file.kind == .transition) == isTransition else {
            let (actual, wanted) =
                isTransition ? ("an effect", "a transition") : ("a transition", "an effect")
            throw HalationError(
                .invalidValue, "\(name.quoted) is \(actual), not \(wanted)", place: place)
        }
        let parameters = definition.file.parameters
        var curves = parameters.map { Curve($0.initial) }
        for (key, value) in params.sorted(by: { $0.key < $1.key }) {
            let names = parameters.map(\.name)
            guard
                let index = names.firstIndex(of: key)
                    ?? names.firstIndex(where: { $0.lowercased() == key.lowercased() })
            else {
                let hint = names.isEmpty ? " It has none." : key.suggestion(among: names)
                throw HalationError(
                    .unknownKey, "\(name) has no parameter \(key.quoted).\(hint)", place: place)
            }
            curves[index] = try Curve(
                value, place: "\(place).params.\(key)", isDiscrete: parameters[index].isDiscrete,
                convert: parameters[index].components)
        }
        self.curves = curves
    }

    /// The enabled effects of a list whose key path is `place`.
    static func chain(
        _ effects: [Effect], library: EffectLibrary, place: String
    ) throws -> [BoundEffect] {
        guard effects.count <= Limits.effectsOnClip else {
            throw HalationError(
                .limitExceeded,
                "\(effects.count) effects are over the limit of \(Limits.effectsOnClip)",
                place: place)
        }
        return try effects.enumerated().filter(\.element.enabled).map { index, effect in
            try BoundEffect(
                effect.name, params: effect.params, isTransition: false, library: library,
                place: "\(place)[\(index)]")
        }
    }

    func use(at time: Double) -> EffectUse {
        EffectUse(definition, arguments: curves.map { $0.value(at: time) })
    }
}

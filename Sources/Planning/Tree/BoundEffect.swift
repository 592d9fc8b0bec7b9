import HalationCore
import HalationEffects
import HalationPasses
import HalationTimeline

/// An effect or a transition that has been found, with a curve for each of its parameters.
struct BoundEffect: Sendable {
    /// With the images that the timeline gives it.
    let definition: EffectDefinition
    private let curves: [Curve]
    private(set) var masks: [BoundMask] = []

    init(
        _ name: String, params: [String: Animated<ParameterValue>], isTransition: Bool,
        library: EffectLibrary, place: String
    ) throws {
        var definition = try locating(place: place) { try library.definition(named: name) }
        guard (definition.file.kind == .transition) == isTransition else {
            let (actual, wanted) =
                isTransition ? ("an effect", "a transition") : ("a transition", "an effect")
            throw HalationError(
                .invalidValue,
                "\(name.quoted) is \(actual), not \(wanted). `halation effects` lists both.",
                place: place)
        }
        let parameters = definition.file.parameters
        var curves = parameters.map { Curve($0.initial) }
        var paths: [Int: (path: String, place: String)] = [:]
        for (key, value) in params.sorted(by: { $0.key < $1.key })
        where !definition.file.idleParameters.contains(key) {
            let index = try locating(place: place) { try parameters.index(ofKey: key, in: name) }
            let (parameter, place) = (parameters[index], "\(place).params.\(key)")
            if !parameter.isImage {
                curves[index] = try Curve(
                    value, place: place, isDiscrete: parameter.isDiscrete,
                    convert: parameter.components)
            } else if value.keyframes.count == 1 {
                paths[index] = (value.keyframes[0].value.description, place)
            } else {
                throw HalationError(.invalidValue, "an image cannot have keyframes", place: place)
            }
        }
        for (index, parameter) in parameters.enumerated() where parameter.isImage {
            let image = try locating(place: paths[index]?.place ?? place) {
                try library.image(for: parameter, of: definition, at: paths[index]?.path)
            }
            definition.images[parameter.name] = image
        }
        self.definition = definition
        self.curves = curves
    }

    /// The enabled effects of a list whose key path is `place`.
    static func chain(
        _ effects: [Effect], library: EffectLibrary, place: String, matte: BoundMask.MatteMaker
    ) throws -> [BoundEffect] {
        try effects.checkCount(place: place)
        return try effects.enumerated().filter(\.element.enabled).map { index, effect in
            var bound = try BoundEffect(
                effect.name, params: effect.params, isTransition: false, library: library,
                place: "\(place)[\(index)]")
            bound.masks = try BoundMask.all(effect.mask, of: "\(place)[\(index)]", matte: matte)
            return bound
        }
    }

    /// The second from which it no longer changes, which may be never.
    var end: Double {
        definition.file.readsTime ? .infinity : (curves.map(\.end) + masks.map(\.end)).max() ?? 0
    }

    func use(at time: Double) -> EffectUse {
        var use = EffectUse(definition, arguments: curves.map { $0.value(at: time) })
        use.animated = curves.indices.filter { curves[$0].end > 0 }
        return use
    }
}

extension [Effect] {
    func checkCount(place: String) throws {
        guard count > Limits.effectsOnClip else { return }
        throw HalationError(
            .limitExceeded, "\(count) effects are over the limit of \(Limits.effectsOnClip)",
            place: place)
    }
}

extension [BoundEffect] {
    var end: Double { map(\.end).max() ?? 0 }
}

extension [EffectParameter] {
    /// The parameter that a key means, in any letter case, and with or without the `input` that
    /// Core Image's keys start with.
    fileprivate func index(ofKey key: String, in effect: String) throws -> Int {
        let names = map(\.name)
        let lowered = names.map { $0.lowercased() }
        guard
            let index = names.firstIndex(of: key) ?? lowered.firstIndex(of: key.lowercased())
                ?? lowered.firstIndex(of: "input" + key.lowercased())
        else {
            let hint = names.isEmpty ? " It has none." : key.suggestion(among: names)
            throw HalationError(.unknownKey, "\(effect) has no parameter \(key.quoted).\(hint)")
        }
        return index
    }
}

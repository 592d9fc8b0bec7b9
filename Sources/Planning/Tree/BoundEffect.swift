import HalationCore
import HalationEffects
import HalationPasses
import HalationTimeline

/// An effect or a transition that has been found, with a curve for each of its parameters.
struct BoundEffect: Sendable {
    /// With the images that the timeline gives it.
    private(set) var definition: EffectDefinition
    private(set) var masks: [BoundMask] = []
    /// The videos and layers that its samplers play, by their names.
    private(set) var inputs: [String: SideInput] = [:]
    /// How far back its feedback reaches, if it has any.
    private(set) var memory: EffectPass.Memory?
    /// One for each of the file's slots.
    private var curves: [Curve] = []
    private var sampled: [String: EffectUse.Sampled] = [:]
    /// For each slot that follows the sound, its band in hertz.
    private var bands: [Int: ClosedRange<Double>] = [:]
    private var drawsSound = false

    private typealias Setting = (value: Animated<ParameterValue>, place: String)

    init(
        _ name: String, params: [String: Animated<ParameterValue>], isTransition: Bool,
        library: EffectLibrary, place: String, maker: SideInput.ClipMaker
    ) throws {
        definition = try locating(place: place) { try library.definition(named: name) }
        let file = definition.file
        guard (file.kind == .transition) == isTransition else {
            let (actual, wanted) =
                isTransition ? ("an effect", "a transition") : ("a transition", "an effect")
            throw HalationError(
                .invalidValue,
                "\(name.quoted) is \(actual), not \(wanted). `halation effects` lists both.",
                place: place)
        }
        memory = file.memory
        var settings: [Int: Setting] = [:]
        for (key, value) in params.sorted(by: { $0.key < $1.key })
        where !file.idleParameters.contains(key) {
            let setting = (value, "\(place).params.\(key)")
            if key == "memory", memory != nil, !file.parameters.contains(where: { $0.name == key })
            {
                memory = try Self.memory(setting)
            } else {
                let index = try locating(place: place) {
                    try file.parameters.index(ofKey: key, in: name)
                }
                settings[index] = setting
            }
        }
        for (index, parameter) in file.parameters.enumerated() {
            if parameter.isImage {
                let setting = settings[index]
                try locating(place: setting?.place ?? place) {
                    try bind(parameter, to: setting, library: library, maker: maker)
                }
            }
            try addCurves(of: parameter, setTo: parameter.isImage ? nil : settings[index])
        }
    }

    private static func memory(_ setting: Setting) throws -> EffectPass.Memory {
        let text = setting.value.keyframes.count == 1 ? "\(setting.value.keyframes[0].value)" : ""
        guard text != "all" else { return .all }
        guard let count = Int(text), (0...EffectPass.Memory.limit).contains(count) else {
            throw HalationError(
                .invalidValue, "this must be \"all\", or 0 to \(EffectPass.Memory.limit) frames",
                place: setting.place)
        }
        return .frames(count)
    }

    private mutating func addCurves(of parameter: EffectParameter, setTo setting: Setting?) throws {
        guard let (value, place) = setting else {
            bands[curves.count] = parameter.band
            curves += parameter.initials.map(Curve.init)
            return
        }
        curves += try parameter.initials.indices.map { slot in
            try Curve(value, place: place, isDiscrete: parameter.isDiscrete) {
                try parameter.slots(of: $0)[slot]
            }
        }
    }

    private mutating func bind(
        _ sampler: EffectParameter, to setting: Setting?, library: EffectLibrary,
        maker: SideInput.ClipMaker
    ) throws {
        let (name, place) = (sampler.name, setting?.place ?? "")
        let isCurve = sampler.control == .curve
        guard setting?.value.keyframes.count ?? 1 == 1 else {
            let noun = isCurve ? "a curve" : "an image"
            throw HalationError(.invalidValue, "\(noun) cannot have keyframes")
        }
        let value = setting?.value.keyframes[0].value
        guard !isCurve else {
            sampled[name] = .curve(try ToneCurve(value ?? sampler.defaultValue).table())
            return
        }
        let path = value?.description
        if case .video(let url, let start) = value?.form {
            inputs[name] = SideInput(origin: .file(try maker(url, start, place)), place: place)
        } else if path == "@clip" {
            sampled[name] = .input
        } else if let path, path.hasPrefix("@") {
            inputs[name] = SideInput(origin: .layer(id: String(path.dropFirst())), place: place)
        } else if let path, !path.isEmpty, let url = try library.video(at: path) {
            inputs[name] = SideInput(origin: .file(try maker(url, nil, place)), place: place)
        } else {
            definition.images[name] = try library.image(for: sampler, of: definition, at: path)
            drawsSound = drawsSound || (sampler.control == .spectrum && path == nil)
        }
    }

    /// The enabled effects of a list whose key path is `place`.
    static func chain(
        _ effects: [Effect], library: EffectLibrary, place: String, maker: SideInput.ClipMaker
    ) throws -> [BoundEffect] {
        try effects.checkCount(place: place)
        return try effects.enumerated().filter(\.element.enabled).map { index, effect in
            var bound = try BoundEffect(
                effect.name, params: effect.params, isTransition: false, library: library,
                place: "\(place)[\(index)]", maker: maker)
            bound.masks = try BoundMask.all(effect.mask, of: "\(place)[\(index)]", matte: maker)
            return bound
        }
    }

    /// Those of its samplers, and then of its masks.
    var sideInputs: [SideInput] {
        inputs.sorted { $0.key < $1.key }.map(\.value) + masks.compactMap(\.matte)
    }

    var isTemporal: Bool { definition.file.isTemporal }
    var hearsSound: Bool { drawsSound || !bands.isEmpty }

    /// Whether every pixel depends on the same pixel of its input alone.
    var isPointwise: Bool {
        definition.file.isPointwise
            && !sampled.values.contains { if case .input = $0 { true } else { false } }
    }

    /// The second from which it no longer changes, which may be never.
    var end: Double {
        definition.file.readsTime || isTemporal || hearsSound
            ? .infinity : (curves.map(\.end) + masks.map(\.end)).max() ?? 0
    }

    func use(at time: Double, hearing sound: SoundWindow = .silence) -> EffectUse {
        var use = EffectUse(definition, arguments: curves.map { $0.value(at: time) })
        use.animated = curves.indices.filter { curves[$0].end > 0 || bands[$0] != nil }
        (use.sampled, use.sound) = (sampled, sound)
        for (slot, band) in bands {
            use.arguments[slot].x = sound.level(in: band)
        }
        return use
    }

    /// The clip's frame with which the run of feedback starts that gives a frame its state.
    func runStart(ofFrame frame: Int, at fps: Rational) -> Int? {
        guard case .frames(let count) = memory else { return memory == nil ? nil : 0 }
        return max(frame - frame % Segment.longestFrameCount(at: fps) - count, 0)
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

    /// The film's frames that the chain reads to make some others, where it runs over `whole`.
    func reach(of frames: Range<Int>, within whole: Range<Int>, at fps: Rational) -> Range<Int> {
        reversed().filter(\.isTemporal).reduce(frames) { frames, effect in
            let (own, offsets) = (
                frames.lowerBound - whole.lowerBound, effect.definition.file.frames
            )
            let first = whole.lowerBound + (effect.runStart(ofFrame: own, at: fps) ?? own)
            return (first + offsets.lowerBound..<frames.upperBound + offsets.upperBound)
                .clamped(to: whole)
        }
    }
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

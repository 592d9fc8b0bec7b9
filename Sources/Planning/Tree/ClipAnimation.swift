import HalationCore
import HalationEffects
import HalationTimeline

/// A clip's effects and animated keys, checked and ready to be evaluated.
struct ClipAnimation: Sendable {
    /// The first `hookCount` of them run on its source's own pixels.
    let effects: [BoundEffect]
    let hookCount: Int
    let masks: [BoundMask]
    let inputLut: EffectDefinition?
    let scale: Curve
    let position: Curve
    let rotation: Curve
    let opacity: Curve
    let volume: Curve
    let pan: Curve
    let soundEffects: [SoundEffect.Use]

    /// Whether the clip stays where it is.
    var standsStill: Bool { scale.isConstant && position.isConstant && rotation.isConstant }

    /// The second from which its picture's keys and effects no longer change, which may be never.
    var end: Double {
        max(
            scale.end, position.end, rotation.end, opacity.end, effects.end,
            masks.map(\.end).max() ?? 0)
    }

    /// Those of its masks and of its effects.
    var sideInputs: [SideInput] { masks.compactMap(\.matte) + effects.flatMap(\.sideInputs) }

    /// Checks the keys of a clip that do not depend on its source or its place.
    init(
        _ clip: Clip, playsMedia: Bool, library: EffectLibrary, place: String,
        maker: SideInput.ClipMaker
    ) throws {
        let chain = try BoundEffect.chain(
            clip.effects, library: library, place: "\(place).effects", maker: maker)
        func runsOnSource(_ effect: BoundEffect) -> Bool {
            playsMedia && !effect.definition.file.hooks.isEmpty && effect.masks.isEmpty
        }
        effects = chain.filter(runsOnSource) + chain.filter { !runsOnSource($0) }
        hookCount = chain.count(where: runsOnSource)
        masks = try BoundMask.all(clip.mask, of: place, matte: maker)
        inputLut = try clip.inputLut.map { url in
            let lut = try locating(place: "\(place).inputLut") {
                try library.definition(named: url.path)
            }
            guard lut.table != nil else {
                throw HalationError(
                    .invalidValue, "this must be a .cube file", place: "\(place).inputLut")
            }
            return lut
        }
        scale = try Curve(clip.scale, place: "\(place).scale", within: 0...1_000)
        rotation = try Curve(clip.rotation, place: "\(place).rotation", within: -1e6...1e6)
        opacity = try Curve(clip.opacity, place: "\(place).opacity", within: 0...1)
        volume = try Curve(clip.volume, place: "\(place).volume", within: 0...1_000)
        pan = try Curve(clip.pan, place: "\(place).pan", within: -1...1)
        soundEffects = try SoundEffect.chain(clip.audioEffects, place: "\(place).audioEffects")
        position = try Curve(clip.position, place: "\(place).position", within: -1_000...1_000)
        let side = Double(Limits.pictureSide)
        let numbers: [(String, [Double?], ClosedRange<Double>)] = [
            ("anchor", [clip.anchor.x, clip.anchor.y], -1_000...1_000),
            ("crop", (0..<4).map { clip.crop[$0] }, 0...1),
            ("stabilize.smoothing", [clip.stabilize?.smoothing.seconds], 0.1...10),
            ("duck", [clip.duck], 0...120),
            ("audioLead", [clip.audioLead.seconds], clip.loop ? 0...0 : -3_600...3_600),
            ("audioTail", [clip.audioTail.seconds], clip.loop ? 0...0 : -3_600...3_600),
            ("fadeIn", [clip.fadeIn.seconds], 0...Limits.duration.seconds),
            ("fadeOut", [clip.fadeOut.seconds], 0...Limits.duration.seconds),
            ("style.size", [clip.style.size], 1...side),
            ("style.outline", [clip.style.outline], 0...1_000),
            ("style.shadow", [clip.style.shadow], 0...1_000),
            ("style.margin", [clip.style.margin], 0...side),
            ("style.maxWidth", [clip.style.maxWidth], 0.01...1),
        ]
        for (key, values, range) in numbers {
            for case let value? in values where !range.contains(value) {
                try value.checked(within: range, place: "\(place).\(key)")
            }
        }
        guard all(clip.crop.lowHalf + clip.crop.highHalf .< 1 - 1e-6) else {
            throw HalationError(
                .invalidValue, "it cuts off the whole picture", place: "\(place).crop")
        }
    }
}

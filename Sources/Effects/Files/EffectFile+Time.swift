import HalationCore

extension EffectFile {
    /// Whether the engine gives it other values in each frame, even while its parameters stay.
    package var readsTime: Bool {
        let moments = [0, 1].map { Moment(time: Double($0), frame: $0, pixelScale: 1) }
        let slots = moments.map { BuiltIn.slots(for: self, resolution: .one, moment: $0) }
        return slots[0] != slots[1]
    }
}

import HalationCore

/// A value that the engine offers every effect, and where it lies among the effect's values.
struct BuiltIn {
    let name: String
    let type: String
    let slot: Int
    let components: String

    /// Slot 0 takes a pixel's position to `uv`, and the parameters follow these.
    static let slotCount = 3

    static let values = [
        BuiltIn(name: "resolution", type: "vec2", slot: 1, components: "xy"),
        BuiltIn(name: "pixelScale", type: "float", slot: 1, components: "z"),
        BuiltIn(name: "ratio", type: "float", slot: 1, components: "w"),
        BuiltIn(name: "time", type: "float", slot: 2, components: "x"),
        BuiltIn(name: "frame", type: "int", slot: 2, components: "y"),
        BuiltIn(name: "progress", type: "float", slot: 2, components: "z"),
        BuiltIn(name: "frameRate", type: "float", slot: 2, components: "w"),
    ]

    static func names(for kind: EffectFile.Kind) -> [String] {
        (["uv", "hdr", "toLinear", "fromLinear"] + values.map(\.name)).filter {
            kind == .transition || !["progress", "ratio"].contains($0)
        }
    }

    /// Slots 1 and 2. What a file never reads stays zero, so that its frames' plans are equal.
    static func slots(
        for file: EffectFile, resolution: SIMD2<Double>, moment: Moment
    ) -> [SIMD4<Double>] {
        func used(_ name: String, _ value: Double) -> Double {
            file.builtIns.contains(name) ? value : 0
        }
        return [
            SIMD4(resolution.x, resolution.y, moment.pixelScale, resolution.x / resolution.y),
            SIMD4(
                used("time", moment.time), used("frame", Double(moment.frame)), moment.progress,
                moment.frameRate),
        ]
    }
}

/// A value that the engine offers every effect, and where it lies among the effect's values.
package struct BuiltIn: Sendable {
    package let name: String
    package let type: String
    package let slot: Int
    package let components: String

    /// Slot 0 takes a pixel's position to `uv`, and the parameters follow these.
    package static let slotCount = 4
    /// The one that changes from frame to frame, and the one that changes as a pass is repeated.
    package static let clockSlot = 2
    package static let iterationSlot = 3

    package static let values = [
        BuiltIn(name: "resolution", type: "vec2", slot: 1, components: "xy"),
        BuiltIn(name: "pixelScale", type: "float", slot: 1, components: "z"),
        BuiltIn(name: "ratio", type: "float", slot: 1, components: "w"),
        BuiltIn(name: "time", type: "float", slot: 2, components: "x"),
        BuiltIn(name: "frame", type: "int", slot: 2, components: "y"),
        BuiltIn(name: "progress", type: "float", slot: 2, components: "z"),
        BuiltIn(name: "frameRate", type: "float", slot: 2, components: "w"),
        BuiltIn(name: "duration", type: "float", slot: 3, components: "x"),
        BuiltIn(name: "iteration", type: "int", slot: 3, components: "y"),
    ]

    static func names(for kind: EffectFile.Kind) -> [String] {
        reservedNames(for: kind) + ["hdrInput", "gl_FragCoord", "duration", "iteration"]
    }

    /// The names that a parameter takes only if it has a default. The format fixes this list, since
    /// one more would refuse effect files that have a parameter of that name.
    static func reservedNames(for kind: EffectFile.Kind) -> [String] {
        ["uv", "hdr", "toLinear", "fromLinear", "resolution", "pixelScale"]
            + ["time", "frame", "frameRate"] + (kind == .transition ? ["progress", "ratio"] : [])
    }
}

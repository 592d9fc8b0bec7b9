import HalationCore

/// One shader of a file for mpv, at one of the stages that it hooks.
package struct Hook: Sendable {
    /// In the order in which they come.
    package enum Stage: String, CaseIterable, Sendable {
        case rgb = "RGB"
        case luma = "LUMA"
        case chroma = "CHROMA"
        case native = "NATIVE"
        case main = "MAIN"
        case preKernel = "PREKERNEL"
        case postKernel = "POSTKERNEL"
        case scaled = "SCALED"
        case output = "OUTPUT"

        /// How many of its picture's four numbers count.
        package var componentCount: Int { self == .luma ? 1 : self == .chroma ? 2 : 3 }
    }

    package let stage: Stage
    package let summary: String
    package let file: EffectFile
    /// The pictures without which it does not run, and the name that its result is saved under.
    package let needs: [String]
    package let target: String
    package let width, height, condition: HookFormula?
    /// By how many of its own pixels its result is moved. Nil if it undoes all earlier offsets.
    package let offset: SIMD2<Double>?
    package let componentCount: Int?

    /// The one name of a picture that has several.
    package static func name(of picture: String, at stage: Stage) -> String {
        ["HOOKED": stage.rawValue, "MAINPRESUB": Stage.main.rawValue][picture] ?? picture
    }
}

/// The invocations of a compute shader that work together.
package struct Workgroup: Hashable, Sendable {
    /// The pixels that they draw.
    package let block: Size
    package let threads: Size
}

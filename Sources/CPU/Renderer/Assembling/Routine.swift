import HalationKernels

/// The steps that draw one pass, and the scratch memory that they start from. Nothing in it ever
/// changes, hence `Sendable`.
final class Routine: @unchecked Sendable {
    let steps: Pinned<HalationStep>
    let stepCount: Int
    /// How many of the first steps give the same for every pixel.
    let setupCount: Int
    /// The machine code of the steps that run by blocks, if there are any and they can be compiled.
    let code: OpaquePointer?
    /// Where the flags are, and the end of all that the steps use, in floats.
    let flags: Int
    let end: Int
    private let constants: [Float]
    /// Where among the constants each of the pass's numbers goes that is given anew for each frame.
    private let inputs: [(number: Int, place: Int)]

    /// A branch of compiled code also sends all its values through memory.
    private static let worthwhileCostInBlocks = 16

    /// A routine that carries out the given writes.
    init(_ graph: Graph, writes: [Value], runsByBlocks: Bool, compiles: Bool) {
        let scopes =
            runsByBlocks
            ? Scopes(graph, results: writes, worthwhileCost: Self.worthwhileCostInBlocks)
            : Scopes(graph, results: writes)
        let assembler = Assembler(graph, scopes: scopes, runsByBlocks: runsByBlocks)
        steps = Pinned(assembler.steps)
        (stepCount, setupCount) = (assembler.steps.count, assembler.setupCount)
        (constants, inputs) = (assembler.constants, assembler.inputs)
        (flags, end) = (assembler.flags, assembler.end)
        code =
            compiles
            ? halation_compile(
                steps.start, Int32(stepCount), constants, Int32(flags), graph.kernels.lanes) : nil
    }

    deinit {
        if let code { halation_release_code(code) }
    }

    /// The floats of scratch memory that its code needs for itself.
    var spillCount: Int { code.map { Int(halation_code_spill($0)) } ?? 0 }

    /// What the scratch memory must start with, for a pass with these values.
    func constants(for values: [SIMD4<Float>]) -> [Float] {
        inputs.reduce(into: constants) { $0[$1.place] = values[$1.number / 4][$1.number % 4] }
    }
}

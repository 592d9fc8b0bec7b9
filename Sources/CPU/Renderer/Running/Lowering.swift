import HalationCore
import HalationEffects
import HalationKernels
import HalationPasses

/// Where a pass's result goes.
enum Destination: Hashable {
    case frame(PixelFormat)
    /// A buffer keeps a plane for each component if streams read it, and texels if shaders do.
    case buffer(asPlanes: Bool, asTexels: Bool)
}

/// All that decides a pass's routine. While it stays the same, so does the routine.
struct Lowering: Hashable {
    /// What one component of a stream is.
    enum Component: Hashable {
        case constant(Float)
        /// The channel with the component's own index among the pass's, times a factor.
        case samples(factor: Float)
        /// The same as an earlier component of its stream.
        case twin(of: Int)
    }

    /// What a routine does with its colour.
    struct Output: Sendable {
        var routine: Routine
        /// For each target, how it is stored and the first component that it holds.
        var targets: [(storage: HalationStorage, component: Int)]
        /// The components that are the same everywhere. A buffer keeps no planes for them.
        var constants: [Float?]
        /// For each component, the first that is the same. It needs no plane of its own either.
        var originals: [Int]
    }

    /// A buffer that the program samples.
    struct Texture: Hashable {
        var width: Int
        /// The components that are the same everywhere.
        var constants: [Float?] = [nil, nil, nil, nil]
    }

    private let program: Program
    private let width: Int
    /// Nil for those that are the routine's inputs.
    private let values: [SIMD4<Float>?]
    /// Four components for each stream.
    private let components: [Component]
    private let textures: [Texture]
    private let tables: [LookupTable]
    private let destination: Destination

    /// Below this many steps, whole strips are as quick as compiled blocks.
    private static let costWorthCompiling = 48

    init(_ pass: Pass, components: [Component], textures: [Texture], destination: Destination) {
        program = pass.program
        width = textures.isEmpty ? 0 : pass.size.width
        values = pass.changingSlots.reduce(into: pass.values) { $0[$1] = nil }
        self.components = components
        self.textures = textures
        tables = pass.tables
        self.destination = destination
    }

    func output(of module: Module, kernels: HalationKernels, compiles: Bool) throws -> Output {
        let written = Graph(kernels: kernels)
        let uniforms = (0..<4 * values.count).map { index in
            values[index / 4].map { written.constant($0[index % 4]) } ?? written.add(.input(index))
        }
        let result = try Evaluator.color(of: module, uniforms: uniforms, in: written) {
            read($0, $1, in: written)
        }
        let runsByBlocks = Self.suitsBlocks(written, results: result, compiles: compiles)
        let folder = GraphFolder(written, results: result, runsByBlocks: runsByBlocks)
        let (graph, color) = (folder.graph, result.map { folder[$0] })
        let constants = color.map(graph.number)
        let originals = color.compactMap(color.firstIndex)
        let targets = destination.targets(constants: constants, originals: originals)
        let writes = targets.enumerated().map { index, target in
            let count =
                target.storage == .texels
                ? 4 : [.chroma, .chromaPairs].contains(target.storage) ? 2 : 1
            let registers = color[target.component...].prefix(count).map(graph.spread)
            return graph.add(
                .write(
                    target: index,
                    runsByBlocks ? registers.map { graph.add(.store($0)) } : registers))
        }
        let routine = Routine(graph, writes: writes, runsByBlocks: runsByBlocks, compiles: compiles)
        return Output(
            routine: routine, targets: targets, constants: constants, originals: originals)
    }

    /// A loop over a whole strip goes round for as long as its slowest pixel needs, so loops always
    /// run by blocks. But blocks have their streams read for every pixel, even a small layer's.
    private static func suitsBlocks(_ graph: Graph, results: [Value], compiles: Bool) -> Bool {
        let scopes = Scopes(graph, results: results)
        var (reads, skippedReads, hasTable) = (0, 0, false)
        for (index, node) in graph.nodes.enumerated() {
            guard let scope = scopes[Value(index: index)] else { continue }
            switch node {
            case .loopEnd: return true
            case .gather: hasTable = true
            case .read: (reads, skippedReads) = (reads + 1, skippedReads + (scope == 0 ? 0 : 1))
            default: break
            }
        }
        let isHeavy = scopes.cost - 8 * reads >= costWorthCompiling + 100 * skippedReads
        return compiles && (isHeavy || (hasTable && skippedReads == 0))
    }

    private func read(channel: Int, in graph: Graph) -> Value {
        switch components[channel] {
        case .constant(let number): graph.constant(number)
        case .samples(let factor): graph.scaled(graph.add(.read(channel: channel)), by: factor)
        case .twin(let original): read(channel: channel / 4 * 4 + original, in: graph)
        }
    }

    /// The result of `streamN`, `textureN`, `tableN` or `cubeN`.
    private func read(_ name: String, _ arguments: [Value], in graph: Graph) -> [Value] {
        let kind = name.prefix { !$0.isNumber }
        let index = Int(name.dropFirst(kind.count)) ?? 0
        switch kind {
        case "stream":
            return (0..<4).map { read(channel: 4 * index + $0, in: graph) }
        case "texture":
            let texture = textures[index]
            let color = graph.sample(
                texture: index, width: texture.width, x: arguments[0], y: arguments[1],
                columns: width)
            return zip(texture.constants, color).map { $0.map(graph.constant) ?? $1 }
        case "table":
            guard let bits = graph.bits(of: arguments[0]) else {
                return graph.components(of: .lookUp(table: index, row: arguments[0]))
            }
            let rows = tables[index].rows
            let row = rows[Int(Int32(bitPattern: bits)).clamped(to: 0...rows.count - 1)]
            return (0..<4).map { graph.constant(row[$0]) }
        case "cube" where tables[index].cubeSide > 0:
            return graph.components(of: .interpolate(table: index, arguments))
        default:
            return Array(repeating: graph.constant(0), count: 4)
        }
    }
}

extension Destination {
    fileprivate func targets(
        constants: [Float?], originals: [Int]
    ) -> [(storage: HalationStorage, component: Int)] {
        switch self {
        case .buffer(let asPlanes, let asTexels):
            let planes = (0..<4).filter {
                asPlanes && constants[$0]?.isFinite != true && originals[$0] == $0
            }
            return planes.map { (.halves, $0) } + (asTexels ? [(.texels, 0)] : [])
        case .frame(let pixels):
            let isHalved = pixels.chromaShift.x == 1
            let whole = (0..<4).filter {
                pixels.components[$0] != nil && !(isHalved && (1...2).contains($0))
            }
            return whole.map { (.samples, $0) }
                + (isHalved ? [(pixels.isSemiPlanar ? .chromaPairs : .chroma, 1)] : [])
        }
    }
}

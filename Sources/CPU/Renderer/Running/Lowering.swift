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
    }

    /// What a routine does with its colour.
    struct Output: Sendable {
        var routine: Routine
        /// For each target, how it is stored and the first component that it holds.
        var targets: [(storage: HalationStorage, component: Int)]
        /// The components that are the same everywhere. A buffer keeps no planes for them.
        var constants: [Float?]
    }

    let program: Program
    let values: [SIMD4<Float>]
    /// Four components for each stream.
    let components: [Component]
    let tables: [LookupTable]
    let destination: Destination

    func output(of module: Module, kernels: HalationKernels) throws -> Output {
        let graph = Graph(kernels: kernels)
        let uniforms = values.flatMap { value in (0..<4).map { graph.constant(value[$0]) } }
        let color = try Evaluator.color(of: module, uniforms: uniforms, in: graph) {
            read($0, $1, in: graph)
        }
        let constants = color.map(graph.number)
        let targets = destination.targets(constants: constants)
        let writes = targets.enumerated().map { index, target in
            let count =
                target.storage == .texels
                ? 4 : [.chroma, .chromaPairs].contains(target.storage) ? 2 : 1
            return graph.add(
                .write(target: index, color[target.component...].prefix(count).map(graph.spread)))
        }
        return Output(
            routine: Routine(graph, writes: writes), targets: targets, constants: constants)
    }

    /// The result of `streamN`, `textureN`, `tableN` or `cubeN`, or nil for any other function.
    private func read(_ name: String, _ arguments: [Value], in graph: Graph) -> [Value]? {
        let kind = name.prefix { !$0.isNumber }
        guard let index = Int(name.dropFirst(kind.count)) else { return nil }
        func split(_ node: Node) -> [Value] {
            (0..<4).map { graph.add(.component($0, of: graph.add(node))) }
        }
        switch kind {
        case "stream":
            return (4 * index..<4 * index + 4).map { channel in
                switch components[channel] {
                case .constant(let number): graph.constant(number)
                case .samples(let factor):
                    graph.scaled(graph.add(.read(channel: channel)), by: factor)
                }
            }
        case "texture":
            return split(
                .sample(
                    texture: index, x: graph.spread(arguments[0]), y: graph.spread(arguments[1])))
        case "table":
            guard let bits = graph.bits(of: arguments[0]) else {
                return split(.lookUp(table: index, row: graph.spread(arguments[0])))
            }
            let rows = tables[index].rows
            return (0..<4).map {
                graph.constant(
                    rows[Int(Int32(bitPattern: bits)).clamped(to: 0...rows.count - 1)][$0])
            }
        case "cube" where tables[index].cubeSide > 0:
            return split(.interpolate(table: index, arguments.map(graph.spread)))
        default:
            return nil
        }
    }
}

extension Destination {
    fileprivate func targets(constants: [Float?]) -> [(storage: HalationStorage, component: Int)] {
        switch self {
        case .buffer(let asPlanes, let asTexels):
            let planes = (0..<4).filter { asPlanes && constants[$0]?.isFinite != true }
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

/// What a file's calls of GLSL's texture functions ask of its samplers.
struct TextureCalls {
    /// The samplers whose smaller levels may be read.
    private(set) var mipmapped: Set<String>
    /// Whether a level depends on how fast a position changes from pixel to pixel.
    private(set) var takesDerivatives: Bool

    /// Which argument of each function is a level, and which a bias if it is given.
    private static let levels = [
        "textureLod": 2, "texture2DLod": 2, "textureLodOffset": 2, "textureProjLod": 2,
        "textureProjLodOffset": 2, "texelFetch": 2, "texelFetchOffset": 2,
    ]
    private static let biases = [
        "texture": 2, "texture2D": 2, "textureProj": 2, "texture2DProj": 2, "textureOffset": 3,
        "textureProjOffset": 3,
    ]
    private static let gradients: Set = [
        "textureGrad", "textureGradOffset", "textureProjGrad", "textureProjGradOffset",
    ]
    /// No picture has so many levels that a bias of this or less leaves the first.
    private static let sharpestBias = -16.0

    static let names = gradients.union(levels.keys).union(biases.keys).union([
        "textureSize", "textureGather", "textureGatherOffset",
    ])

    /// `annotated` are the samplers that are declared to have mipmaps.
    init(in outline: Outline, samplers: [String], annotated: [String]) {
        mipmapped = Set(annotated)
        takesDerivatives = !annotated.isEmpty
        let parameters = Set(outline.functions.flatMap(\.parameters).map { outline[$0] })
        for call in outline.uses(of: Self.names.subtracting(outline.globalNames))
        where outline[call + 1] == "(" && !samplers.isEmpty {
            let name = outline[call]
            let arguments = outline.tokens[outline.inside(call + 1)].commaSeparated
            /// Whether there is such an argument, other than a plain number of at most `bound`.
            func mayExceed(_ bound: Double, at position: Int?) -> Bool {
                guard let position, position < arguments.count else { return false }
                let words = arguments[position].filter { $0.nesting == 0 }.map(\.text).joined()
                return Double(glsl: words) ?? .infinity > bound
            }
            let isBiased = mayExceed(Self.sharpestBias, at: Self.biases[name])
            guard isBiased || Self.gradients.contains(name) || mayExceed(0, at: Self.levels[name])
            else { continue }
            takesDerivatives = takesDerivatives || isBiased
            let sampler = arguments[0].map(\.text).joined()
            let isKnown = samplers.contains(sampler) && !parameters.contains(sampler)
            mipmapped.formUnion(isKnown ? [sampler] : samplers)
        }
    }
}

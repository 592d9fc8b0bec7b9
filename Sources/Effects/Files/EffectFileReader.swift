import HalationCore

/// Works out what an effect file declares, once it is preprocessed.
struct EffectFileReader {
    let outline: Outline
    let adaptation: Adaptation?
    let summary: String
    let kind: EffectFile.Kind
    let inputs: [String]
    private(set) var parameters: [EffectParameter] = []
    private(set) var idleParameters: Set<String> = []
    private(set) var passes: [EffectPass] = []
    private(set) var frames = 0...0
    private(set) var wantsLinear = false
    private(set) var isUncropped = false
    private(set) var samplers: [String] = []
    private(set) var mipmapped: Set<String> = []
    private(set) var takesDerivatives = false
    private(set) var reads: [String: [CallGraph.Read]] = [:]
    /// The faults that it has read on past.
    private(set) var faults: [ShaderFault] = []

    /// The built-in names that it could use, and the names that it uses and does not declare.
    private let offered: [String]
    private let undeclared: Set<String>
    /// The tokens that the engine deals with, and that glslang never sees.
    private var consumed: Set<Int> = []

    /// GLSL's own pragmas, and C's `once`. None changes what a file draws.
    private static let idlePragmas = ["optimize", "debug", "stdgl", "once"]
    private static let pragmas = ["frames", "linear", "pass", "uncropped"]
    /// With as many for its clips, that is all the samplers that Vulkan promises.
    private static let imageLimit = Limits.imagesInPass / 2

    init(_ source: EffectSource, isCore: Bool) throws {
        (outline, adaptation, summary) = (source.outline, source.adaptation, source.summary)
        try outline.checkLimits()
        kind = try adaptation?.kind ?? Self.kind(of: outline)
        inputs =
            (adaptation?.inputs
                ?? (kind == .transition ? ["getFromColor", "getToColor"] : ["source"]))
            + (isCore ? ["below"] : [])
        offered = BuiltIn.names(for: kind) + (isCore ? ["lookUp", "inCube"] : [])
        undeclared = Set(outline.tokens.filter { $0.kind == .name }.map(\.text))
            .subtracting(outline.globalNames)
        for parameter in adaptation?.parameters ?? [] {
            try add(parameter, countsImages: adaptation?.namesPictures == true)
        }
        idleParameters = adaptation?.idleParameters ?? []
        for pass in adaptation?.passes ?? [] {
            try add(pass)
        }
        for statement in outline.statements {
            try note(at: outline.tokens[statement.lowerBound]) { try $0.read(statement) }
        }
        try readUniforms(inSkipped: source.code.skipped)
        for pragma in source.code.pragmas {
            try note(at: pragma[0]) { try $0.read(pragma: pragma.dropFirst().map(\.text)) }
        }
        if adaptation == nil { faults += outline.faultsInOtherFrames(frames, pictures: pictures) }
        findSamplers()
        try findReads()
    }

    var entry: String { adaptation == nil ? kind.rawValue : Adaptation.entry }

    private var prefix: String { adaptation == nil ? "" : Adaptation.prefix }

    /// Those that its code can name.
    var pictures: [String] {
        guard adaptation?.namesPictures != false else { return [] }
        let recurring = adaptation == nil ? passes.filter(\.recurs) : []
        return inputs.filter { !outline.globalNames.contains($0) } + passes.map(\.name)
            + recurring.map { EffectPass.previousName(of: $0.name) }
    }

    var builtIns: Set<String> {
        Set((offered + pictures).filter { undeclared.contains(prefix + $0) })
    }

    var knownNames: [String] {
        let parameterNames = outline.functions.flatMap(\.parameters).filter {
            outline.isName($0) && [",", ")", "["].contains(outline[$0 + 1])
        }
        let declared = outline.declarations.flatMap(\.variables).map(\.name) + parameterNames
        let all = outline.globalNames.union(declared.map { outline[$0] })
            .union(pictures + parameters.map(\.name) + (adaptation == nil ? offered : []))
        return all.filter { !$0.hasPrefix(Adaptation.prefix) && !$0.hasPrefix("halation") }.sorted()
    }

    private static func kind(of outline: Outline) throws -> EffectFile.Kind {
        let functions = outline.functions.map(\.name)
        guard let kind = EffectFile.Kind.allCases.first(where: { functions.contains($0.rawValue) })
        else {
            throw invalidShader(
                "it has no entry point. Define `vec4 color(vec4 pixel)`, `vec4 effect(vec2 uv)` "
                    + "or `vec4 transition(vec2 uv)`.")
        }
        return kind
    }

    /// Keeps any error as a fault at the token, so that the next can be found too.
    private mutating func note(at token: Token, _ read: (inout Self) throws -> Void) throws {
        do {
            try read(&self)
        } catch let error as HalationError {
            faults.append(ShaderFault(error, at: token.place))
            if error.code == .limitExceeded { throw faults[0] }
        }
    }

    private mutating func add(_ parameter: EffectParameter, countsImages: Bool = true) throws {
        guard !parameters.contains(where: { $0.name == parameter.name }) else {
            throw invalidShader("\(parameter.name.quoted) is declared twice")
        }
        parameters.append(parameter)
        guard parameters.reduce(0, { $0 + $1.initials.count }) <= Limits.shaderParameters else {
            throw HalationError(
                .limitExceeded,
                "an effect has at most \(Limits.shaderParameters) parameters, counting each "
                    + "element of an array")
        }
        guard countsImages, parameter.isImage, parameters.count(where: \.isImage) > Self.imageLimit
        else { return }
        throw HalationError(.limitExceeded, "an effect has at most \(Self.imageLimit) images")
    }

    private mutating func add(_ pass: EffectPass) throws {
        guard passes.reduce(pass.iterations, { $0 + $1.iterations }) <= Limits.effectPasses else {
            throw HalationError(
                .limitExceeded,
                "an effect has at most \(Limits.effectPasses) passes, counting each repeat")
        }
        guard pass.memory == nil || kind != .transition else {
            throw invalidShader("a transition sees one frame, and so has no feedback")
        }
        passes.append(pass)
    }

    private func parameters(of statement: ArraySlice<Token>) throws -> [EffectParameter] {
        let reserved =
            adaptation == nil ? inputs + BuiltIn.reservedNames(for: kind) : pictures + ["iChannel0"]
        return try UniformReader.parameters(of: statement, builtIns: reserved)
    }

    private mutating func read(_ statement: Range<Int>) throws {
        let first = outline[statement.lowerBound]
        switch first {
        case "uniform":
            // One that is wrong stays as a variable, so that its uses are no errors too.
            consumed.insert(statement.lowerBound)
            let declared = try parameters(of: outline.tokens[statement])
            consumed.formUnion(statement)
            for parameter in declared {
                try add(parameter)
            }
        case "shared" where adaptation?.workgroup != nil:
            break
        case "precision":
            consumed.formUnion(statement)
        case "varying" where adaptation != nil, "in" where adaptation != nil:
            consumed.insert(statement.lowerBound)
            throw invalidShader("no vertex shader sets this. Put the file's .vs beside it.")
        case "layout", "shared", "buffer", "in", "out", "varying", "attribute":
            consumed.formUnion(statement)
            throw invalidShader(
                "an effect cannot declare `\(first)` variables. Its inputs are its "
                    + "`uniform` parameters and `source(uv)`.")
        default:
            break
        }
    }

    /// A uniform in a branch that is off is idle, unless live code needs it.
    private mutating func readUniforms(inSkipped tokens: [Token]) throws {
        let known = Set(knownNames)
        for statement in tokens.split(whereSeparator: { $0.text == "uniform" }) {
            guard statement.startIndex > 0,
                let end = statement.firstIndex(where: { $0.text == ";" }),
                let declared = try? parameters(of: tokens[statement.startIndex - 1...end])
            else { continue }
            for parameter in declared
            where !parameters.contains(where: { $0.name == parameter.name }) {
                if undeclared.contains(parameter.name), !known.contains(parameter.name) {
                    try add(parameter)
                } else {
                    idleParameters.insert(parameter.name)
                }
            }
        }
    }

    private mutating func read(pragma words: [String]) throws {
        switch words.first?.lowercased() {
        case "linear":
            guard words.count == 1 else { throw invalidShader("`#pragma linear` takes no value") }
            wantsLinear = true
        case "uncropped":
            guard words.count == 1 else {
                throw invalidShader("`#pragma uncropped` takes no value")
            }
            isUncropped = true
        case "pass":
            let reader = PassReader(
                pictures: pictures, passes: passes, functions: outline.functions.map(\.name),
                parameters: parameters)
            try add(reader.pass(Array(words.dropFirst())))
        case "frames" where adaptation == nil:
            try readFrames(words.dropFirst())
        case let word? where adaptation == nil && !Self.idlePragmas.contains(word):
            // GLSL would pass over it, and so draw a file for a later Halation wrongly.
            throw invalidShader(
                "no pragma is named \(word.quoted).\(word.suggestion(among: Self.pragmas))")
        default:
            break
        }
    }

    private mutating func readFrames(_ words: ArraySlice<String>) throws {
        guard kind != .transition else { throw invalidShader("a transition sees only one frame") }
        // A sign is a token of its own.
        let text = words.map { ["-", "+"].contains($0) ? $0 : $0 + " " }.joined()
        let (ends, reach) = (text.split(separator: " ").map { Int($0) }, Limits.frameReach)
        guard ends.count == 2, let first = ends[0], let last = ends[1], first <= last,
            first >= -reach, last <= reach
        else {
            throw invalidShader(
                "`#pragma frames` takes the first and the last offset, from -\(reach) to \(reach), "
                    + "as in `#pragma frames -2 2`")
        }
        frames = min(first, frames.lowerBound)...max(last, frames.upperBound)
    }

    private mutating func findSamplers() {
        let handedOn = outline.uses(of: Set(pictures)).filter { outline[$0 + 1] != "(" }
        let images = parameters.filter { $0.isImage && !$0.isOfPart }
        samplers = Set(
            (adaptation == nil ? handedOn.map { outline[$0] } : pictures) + images.map(\.name)
        ).sorted()
        let calls = TextureCalls(
            in: outline, samplers: samplers,
            annotated: images.filter { $0.image?.hasMipmaps == true }.map(\.name)
                + passes.filter(\.hasMipmaps).map(\.name).filter(samplers.contains))
        mipmapped = calls.mipmapped.subtracting(
            images.filter { $0.image?.isFlat == true }.map(\.name))
        // An included library may have derivatives in functions that this effect never calls.
        let graph = CallGraph(outline, inPlaceReads: nil, takesDerivatives: true)
        let words = CodeWriter.derivativeWords.intersection(undeclared).sorted()
        let functions = words.isEmpty ? [] : [entry] + passes.compactMap(\.function)
        let reached = functions.map { graph.reads(from: $0, of: words).map(\.name) }
        takesDerivatives = calls.takesDerivatives || !reached.joined().isEmpty
        guard kind == .color, let use = outline.uses(of: Set(reached.first ?? [])).first else {
            return
        }
        let message = "`color` sees one pixel, and so has no \(outline[use]). Use `effect`."
        faults.append(outline.tokens[use].fault(message))
    }

    private mutating func findReads() throws {
        let graph = CallGraph(
            outline, inPlaceReads: adaptation?.inPlaceReads, takesDerivatives: takesDerivatives)
        let readable = Set(pictures + samplers).sorted()
        reads[entry] = graph.reads(from: entry, of: readable)
        for (index, pass) in passes.enumerated() {
            guard let function = pass.function else { continue }
            let found = graph.reads(from: function, of: readable)
            // All the passes of an adapted file share one `main`, which so names every buffer.
            let later = passes.dropFirst(pass.iterations > 1 ? index + 1 : index)
            let unfilled = adaptation == nil ? later.map(\.name) : []
            if let early = found.first(where: { unfilled.contains($0.name) }) {
                throw invalidShader(
                    "the pass \(pass.name) reads \(early.name) before it is filled. With "
                        + "`feedback`, previous(\(early.name), uv) is what the frame before "
                        + "left in it.")
            }
            reads[function] = found
        }
    }

    func writeCode() -> CodeWriter {
        CodeWriter(
            outline, offered: Set(builtIns.map { prefix + $0 } + samplers + parameters.map(\.name)),
            pictures: adaptation == nil ? Set(pictures) : [], consumed: consumed,
            mayBeForeign: adaptation != nil || kind == .transition)
    }
}

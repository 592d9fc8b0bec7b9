import HalationCore

/// Works out what an effect file declares. Its errors belong at `line`.
struct EffectFileReader {
    private(set) var line: Int?
    private(set) var kind = EffectFile.Kind.color
    private(set) var parameters: [EffectParameter] = []
    private(set) var passes: [EffectPass] = []
    private(set) var wantsLinear = false
    private(set) var inputs: [String] = []
    private(set) var reads: [String: [CallGraph.Read]] = [:]
    private(set) var builtIns: Set<String> = []

    private let outline: Outline
    private let adaptation: Adaptation?
    /// The tokens that the engine deals with, and that glslang never sees.
    private var consumed: Set<Int> = []

    /// GLSL's own pragmas, and C's `once`. None changes what a file draws.
    private static let idlePragmas = ["optimize", "debug", "stdgl", "once"]
    private static let passLimit = 32
    /// With as many for its clips, that is all the samplers that Vulkan promises.
    private static let imageLimit = Limits.imagesInPass / 2

    init(_ outline: Outline, adaptation: Adaptation?) {
        self.outline = outline
        self.adaptation = adaptation
    }

    private var tokens: [Token] { outline.tokens }

    var entry: String { adaptation == nil ? kind.rawValue : Adaptation.entry }

    var samplers: [String] {
        let all = (adaptation == nil ? [] : pictures) + parameters.filter(\.isImage).map(\.name)
        return Set(all).sorted()
    }

    mutating func read(isCore: Bool) throws -> CodeWriter {
        kind = try adaptation?.kind ?? findKind()
        inputs =
            adaptation?.inputs
            ?? (kind == .transition ? ["getFromColor", "getToColor"] : ["source"])
        if isCore { inputs.append("below") }
        for parameter in adaptation?.parameters ?? [] {
            try add(parameter)
        }
        for pass in adaptation?.passes ?? [] {
            try add(pass)
        }
        for statement in outline.declarations {
            try readDeclaration(statement)
        }
        for directive in outline.directives {
            try readDirective(directive)
        }
        try findReads()
        return try writeCode(
            offering: BuiltIn.names(for: kind) + (isCore ? ["lookUp", "inCube"] : []))
    }

    private func findKind() throws -> EffectFile.Kind {
        let functions = outline.functions.map(\.name)
        guard let kind = EffectFile.Kind.allCases.first(where: { functions.contains($0.rawValue) })
        else {
            throw invalidShader(
                "it has no entry point. Define `vec4 color(vec4 pixel)`, `vec4 effect(vec2 uv)` "
                    + "or `vec4 transition(vec2 uv)`.")
        }
        return kind
    }

    private mutating func add(_ parameter: EffectParameter) throws {
        guard !parameters.contains(where: { $0.name == parameter.name }) else {
            throw invalidShader("\(parameter.name.quoted) is declared twice")
        }
        parameters.append(parameter)
        guard parameter.isImage, parameters.count(where: \.isImage) > Self.imageLimit else {
            return
        }
        throw HalationError(.limitExceeded, "an effect has at most \(Self.imageLimit) images")
    }

    private mutating func add(_ pass: EffectPass) throws {
        guard passes.count < Self.passLimit else {
            throw HalationError(.limitExceeded, "an effect has at most \(Self.passLimit) passes")
        }
        passes.append(pass)
    }

    private mutating func readDeclaration(_ statement: [Int]) throws {
        let first = tokens[statement[0]]
        line = first.line
        switch first.text {
        case "uniform":
            let offered = inputs + (adaptation == nil ? BuiltIn.reservedNames(for: kind) : [])
            for parameter in try UniformReader.parameters(statement, in: tokens, builtIns: offered)
            {
                try add(parameter)
            }
            consumed.formUnion(statement)
        case "precision":
            consumed.formUnion(statement)
        case "varying" where adaptation != nil, "in" where adaptation != nil:
            throw invalidShader("no vertex shader sets this. Put the file's .vs beside it.")
        case "layout", "shared", "buffer", "in", "out", "varying", "attribute":
            throw invalidShader(
                "an effect cannot declare `\(first.text)` variables. Its inputs are its "
                    + "`uniform` parameters and `source(uv)`.")
        default:
            break
        }
    }

    private mutating func readDirective(_ directive: [Int]) throws {
        let words = directive.dropFirst().map { tokens[$0].text }
        line = tokens[directive[0]].line
        switch (words.first, words.dropFirst().first?.lowercased()) {
        case ("pragma", "linear"):
            guard words.count == 2 else { throw invalidShader("`#pragma linear` takes no value") }
            wantsLinear = true
        case ("pragma", "pass"):
            try add(
                EffectPass(
                    Array(words.dropFirst(2)), pictures: pictures,
                    functions: outline.functions.map(\.name), parameters: parameters))
        case ("pragma", let word?) where adaptation == nil && !Self.idlePragmas.contains(word):
            // GLSL would pass over it, and so draw a file for a later Halation wrongly.
            throw invalidShader(
                "no pragma is named \(word.quoted).\(word.suggestion(among: ["linear", "pass"]))")
        case ("version", _), ("extension", _), ("pragma", _), ("line", _):
            break
        default:
            return
        }
        consumed.formUnion(directive)
    }

    private var pictures: [String] {
        inputs.filter { !outline.globalNames.contains($0) } + passes.map(\.name)
    }

    private mutating func findReads() throws {
        let graph = CallGraph(outline, inPlaceReads: adaptation?.inPlaceReads)
        let readable = Set(pictures + samplers).sorted()
        line = nil
        reads[entry] = graph.reads(from: entry, of: readable)
        for (index, pass) in passes.enumerated() {
            guard let function = pass.function else { continue }
            let found = graph.reads(from: function, of: readable)
            // All the passes of an adapted file share one `main`, which so names every buffer.
            let unfilled = adaptation == nil ? passes[index...].map(\.name) : []
            if let early = found.first(where: { unfilled.contains($0.name) }) {
                throw invalidShader("the pass \(pass.name) reads \(early.name) before it is filled")
            }
            reads[function] = found
        }
    }

    private mutating func writeCode(offering offered: [String]) throws -> CodeWriter {
        let names = Set(tokens.filter { $0.kind == .name }.map(\.text))
            .subtracting(outline.globalNames)
        let prefix = adaptation == nil ? "" : Adaptation.prefix
        builtIns = Set((offered + pictures).filter { names.contains(prefix + $0) })
        let declared = builtIns.map { prefix + $0 } + samplers + parameters.map(\.name)
        let writer = CodeWriter(
            outline, offered: Set(declared), consumed: consumed,
            mayBeForeign: adaptation != nil || kind == .transition)
        let derivatives = writer.supplied.intersection(CodeWriter.derivativeWords)
        if kind == .color, let use = outline.uses(of: derivatives).first {
            line = tokens[use].line
            throw invalidShader(
                "`color` sees one pixel, and so has no \(tokens[use].text). Use `effect`.")
        }
        return writer
    }
}

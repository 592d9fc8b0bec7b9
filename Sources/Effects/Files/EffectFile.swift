import HalationCache
import HalationCore

/// A parsed effect file: what it declares, and its code in a form that fuses with others'.
package final class EffectFile: Sendable {
    /// The entry point.
    package enum Kind: String, CaseIterable, Sendable {
        case transition, effect, color
    }

    /// What errors call the file.
    package let name: String
    package let kind: Kind
    package let summary: String
    package let parameters: [EffectParameter]
    package let digest: Digest
    /// Where each line of `code` came from.
    package let origins: [SourceText.Origin]
    /// Whether it was written for another host, and is run through an `Adaptation`.
    package let isAdapted: Bool
    /// The function that gives its result.
    package let entry: String
    package let passes: [EffectPass]
    /// Whether its pictures are in linear light.
    package let wantsLinear: Bool
    /// The pictures that the engine hands it. Its passes add to them.
    package let inputs: [String]
    /// The pictures that it reads as a `sampler2D`, and not as a function.
    package let samplers: [String]
    /// For the entry point and each pass's function, the pictures that it reads.
    package let reads: [String: [CallGraph.Read]]
    /// The built-in names that the file mentions and does not declare itself.
    package let builtIns: Set<String>
    /// The files in `Shaders/core/host` that its code needs.
    package let suppliers: Set<String>
    /// Whether it indexes anything. Lavapipe can take minutes to compile many copies of that.
    package let hasArrays: Bool
    package let hasLoops: Bool
    package let code: Template
    /// Statements that set its global variables afresh, since one invocation draws many pixels.
    package let reset: Template

    /// `isCore` is for the engine's own shaders, which also have `below`, `lookUp` and `inCube`.
    package convenience init(text: String, name: String, isCore: Bool = false) throws {
        let source = try locating(file: name) { try Includer(text, name: name).source }
        try self.init(source, vertex: nil, name: name, isCore: isCore)
    }

    init(_ own: SourceText, vertex: SourceText?, name: String, isCore: Bool = false) throws {
        let outline = Outline(Token.split(own.text))
        let adaptation = try Adaptation.of(own, outline: outline, vertex: vertex, name: name)
        let source = adaptation?.source ?? own
        let whole = adaptation == nil ? outline : Outline(Token.split(source.text))
        var reader = EffectFileReader(whole, adaptation: adaptation)
        let writer: CodeWriter
        do {
            writer = try reader.read(isCore: isCore)
        } catch let error as HalationError {
            throw error.located(atLine: reader.line, among: source.origins, of: name)
        }
        self.name = name
        digest = Digest(source.text)
        origins = source.origins
        isAdapted = adaptation != nil
        summary = adaptation?.summary ?? Self.summary(in: outline.tokens, from: own.origins)
        kind = reader.kind
        entry = reader.entry
        parameters = reader.parameters
        passes = reader.passes
        wantsLinear = reader.wantsLinear
        inputs = reader.inputs
        samplers = reader.samplers
        reads = reader.reads
        builtIns = reader.builtIns
        let needed = writer.supplied.union(isAdapted || !samplers.isEmpty ? ["sampler2D"] : [])
        suppliers = Set(CodeWriter.suppliers.filter { !$1.isDisjoint(with: needed) }.keys)
        hasArrays = whole.tokens.contains { $0.text == "[" }
        hasLoops = whole.tokens.contains { $0.text == "for" || $0.text == "while" }
        code = writer.code
        reset = writer.reset
    }

    /// The first paragraph of the comment that opens the file, after any `#version`.
    private static func summary(in tokens: [Token], from origins: [SourceText.Origin]) -> String {
        let lines = tokens.drop(while: \.isInDirective).prefix { !$0.isCode }.filter {
            $0.kind == .comment && origins[$0.line - 1].file == origins[0].file
        }
        let paragraph = lines.enumerated().prefix { index, comment in
            comment.line == lines[0].line + index && !comment.commentText.isEmpty
        }
        return paragraph.map(\.element.commentText).joined(separator: " ").onOneLine
    }

    /// Whether every pixel depends on the same pixel of its input alone.
    package var isPointwise: Bool {
        passes.isEmpty
            && reads.values.joined().allSatisfy { $0.isInPlace || !inputs.contains($0.name) }
    }

    /// Whether the engine gives it other values in each frame, even while its parameters stay.
    package var readsTime: Bool { builtIns.contains("time") || builtIns.contains("frame") }

    /// Each buffer that it fills before its entry point runs, and what with.
    package var passDescriptions: [(name: String, work: String)] {
        passes.map { ($0.name, $0.summary) }
    }

    /// Whether `uv` starts at the bottom left.
    package var startsAtBottom: Bool { kind == .transition || isAdapted }
}

extension EffectFile: Hashable {
    package static func == (left: EffectFile, right: EffectFile) -> Bool {
        left.digest == right.digest
    }

    package func hash(into hasher: inout Hasher) {
        hasher.combine(digest)
    }
}

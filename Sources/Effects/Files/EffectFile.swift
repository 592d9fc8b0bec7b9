import HalationCache
import HalationCore

/// A parsed effect file: what it declares, and its code in a form that fuses with others'.
package final class EffectFile: Sendable {
    /// The entry point, which is also its function's name.
    package enum Kind: String, CaseIterable, Sendable {
        case transition, effect, color
    }

    /// What errors call the file.
    package let name: String
    package let kind: Kind
    package let summary: String
    package let parameters: [EffectParameter]
    let digest: Digest
    let passes: [EffectPass]
    /// Whether its pictures are in linear light.
    let wantsLinear: Bool
    /// The pictures that the engine hands it. Its passes add to them.
    let inputs: [String]
    /// For the entry point and each pass's function, the pictures that it reads.
    let reads: [String: [CallGraph.Read]]
    /// The built-in names that the file mentions and does not declare itself.
    let builtIns: Set<String>
    let code: Template
    /// Statements that set its global variables afresh, since one invocation draws many pixels.
    let reset: Template

    /// `isCore` is for the engine's own shaders, which may also read `below` and `lookUp`.
    package init(text: String, name: String, isCore: Bool = false) throws {
        self.name = name
        digest = Digest(text)
        // Code that is copied from a web page may have spaces that do not break.
        var reader = EffectFileReader(text.replacing("\u{A0}", with: " "))
        do {
            try reader.read(isCore: isCore)
        } catch let error as HalationError {
            throw error.located(file: name, place: reader.line.map(String.init))
        }
        kind = reader.kind
        summary = reader.summary
        parameters = reader.parameters
        passes = reader.passes
        wantsLinear = reader.wantsLinear
        inputs = reader.inputs
        reads = reader.reads
        builtIns = reader.builtIns
        code = reader.code
        reset = reader.reset
    }

    /// Whether every pixel depends on the same pixel of its input alone.
    package var isPointwise: Bool {
        passes.isEmpty && reads.values.joined().allSatisfy(\.isInPlace)
    }
}

extension EffectFile: Hashable {
    package static func == (left: EffectFile, right: EffectFile) -> Bool {
        left.digest == right.digest
    }

    package func hash(into hasher: inout Hasher) {
        hasher.combine(digest)
    }
}

/// Code whose global names take a prefix, so that no two uses of any files ever clash.
struct Template: Sendable {
    /// The code, cut just before each such name.
    var pieces = [""]

    mutating func append(_ text: String, takesPrefix: Bool = false) {
        if takesPrefix { pieces.append("") }
        pieces[pieces.count - 1] += text
    }

    func text(prefix: String) -> String { pieces.joined(separator: prefix) }
}

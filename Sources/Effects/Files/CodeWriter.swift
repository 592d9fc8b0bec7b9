/// Writes a file's code in the form that fuses with others'.
struct CodeWriter {
    private(set) var code = Template()
    /// Statements that set its global variables afresh, since one invocation draws many pixels.
    private(set) var reset = Template()
    /// The words of GLSL that it uses and that the engine supplies.
    private(set) var supplied: Set<String> = []

    private let tokens: [Token]
    private let prefixed: Set<Int>
    private let replaced: Set<Int>

    /// What `samplers.glsl` and `derivatives.glsl` define, with `halation_` before each name.
    static let samplerWords: Set = [
        "sampler2D", "texture", "texture2D", "textureLod", "texture2DLod", "textureGrad",
        "texelFetch", "textureSize",
    ]
    static let derivativeWords: Set = ["dFdx", "dFdy", "fwidth"]

    /// What older GLSL leaves free for names, and 4.50 does not.
    private static let newKeywords: Set = [
        "sample", "sampler", "patch", "subroutine", "precise", "buffer", "shared", "coherent",
        "restrict", "readonly", "writeonly", "filter", "common", "partition", "active", "resource",
        "input", "output", "half", "smooth", "flat", "centroid", "noperspective",
    ]

    /// `offered` are the global names that the engine declares for the file, and `consumed` the
    /// tokens that glslang is not to see.
    init(_ outline: Outline, offered: Set<String>, consumed: Set<Int>) {
        tokens = outline.tokens
        let global = outline.globalNames.union(offered)
        prefixed = Set(
            outline.uses(of: global)
                + tokens.indices.filter { Self.newKeywords.contains(outline.tokens[$0].text) })
        replaced = Set(
            outline.uses(of: Self.samplerWords.union(Self.derivativeWords).subtracting(global)))
        supplied = Set(replaced.map { outline.tokens[$0].text })
        for (index, token) in tokens.enumerated() {
            if token.kind == .comment || consumed.contains(index) {
                // Lines keep their numbers, so that errors point at the user's own.
                code.append(token.blanked)
            } else {
                code.append(text(index), takesPrefix: prefixed.contains(index))
            }
        }
        for (type, name) in outline.unsetVariables {
            reset.append(text(name), takesPrefix: true)
            reset.append(" = \(type)(0);")
        }
        for assignment in outline.initializers where !outline.macros.contains(text(assignment[0])) {
            for (position, index) in assignment.enumerated() {
                reset.append(position > 0 && assignment[position - 1] == index - 1 ? "" : " ")
                reset.append(text(index), takesPrefix: prefixed.contains(index))
            }
            reset.append(";")
        }
    }

    private func text(_ index: Int) -> String {
        (replaced.contains(index) ? "halation_" : "") + tokens[index].text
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

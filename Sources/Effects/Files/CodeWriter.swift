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

    static let derivativeWords: Set = ["dFdx", "dFdy", "fwidth"]
    /// The files in `Shaders/core/host` that define these words, with `halation_` before each.
    static let suppliers: [String: Set<String>] = [
        "samplers": [
            "sampler2D", "texture", "texture2D", "textureLod", "texture2DLod", "textureGrad",
            "texelFetch", "textureSize",
        ],
        "derivatives": derivativeWords, "powers": ["pow"],
    ]

    /// What older GLSL leaves free for names, and 4.50 does not.
    private static let newKeywords: Set = [
        "sample", "sampler", "patch", "subroutine", "precise", "buffer", "shared", "coherent",
        "restrict", "readonly", "writeonly", "filter", "common", "partition", "active", "resource",
        "input", "output", "half", "smooth", "flat", "centroid", "noperspective",
    ]

    /// `offered` are the global names that the engine declares for the file, and `consumed` the
    /// tokens that glslang is not to see. `mayBeForeign` is for another host's conventions.
    init(_ outline: Outline, offered: Set<String>, consumed: Set<Int>, mayBeForeign: Bool) {
        tokens = outline.tokens
        let global = outline.globalNames.union(offered)
        prefixed = Set(
            outline.uses(of: global)
                + tokens.indices.filter { Self.newKeywords.contains(outline.tokens[$0].text) })
        let words = Set(Self.suppliers.values.joined()).subtracting(global)
        let powers = mayBeForeign ? Self.runningCode(in: tokens) : []
        replaced = Set(
            outline.uses(of: words).filter {
                outline.tokens[$0].text != "pow" || powers.contains($0)
            })
        supplied = Set(replaced.map { outline.tokens[$0].text })
        let conditions = Self.steadyConditions(in: tokens)
        for (index, token) in tokens.enumerated() {
            if conditions.contains(index) {
                code.append(token.text == ";" ? "halationAlways()" : "halationAlways() && ")
            }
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

    /// Where the condition is in each `while (true)` and `for (;;)`. A driver may drop such a loop
    /// if it has no way out, and draw nonsense where it should run into the time limit.
    private static func steadyConditions(in tokens: [Token]) -> Set<Int> {
        let code = tokens.indices.filter { tokens[$0].isCode }
        let words = code.map { tokens[$0].text }
        let loops = words.indices.filter { words[$0] == "for" || words[$0] == "while" }
        return Set(
            loops.compactMap { loop in
                let before =
                    words[loop] == "for" ? words[loop...].prefix(256).firstIndex(of: ";") : loop + 1
                guard let before, before + 1 < words.count else { return nil }
                return ["true", ";"].contains(words[before + 1]) ? code[before + 1] : nil
            })
    }

    /// The tokens that cannot be part of a constant, which may call only GLSL's own functions.
    private static func runningCode(in tokens: [Token]) -> Set<Int> {
        var isConstant = false
        return Set(
            tokens.indices.filter { index in
                let token = tokens[index]
                guard !token.isInDirective else { return false }
                isConstant =
                    token.text == "const" || isConstant && ![";", "{"].contains(token.text)
                return !isConstant
            })
    }

    private func text(_ index: Int) -> String {
        (replaced.contains(index) ? "halation_" : "") + tokens[index].text
    }
}

/// Code whose global names take a prefix, so that no two uses of any files ever clash.
package struct Template: Sendable {
    /// The code, cut just before each such name.
    package var pieces = [""]

    mutating func append(_ text: String, takesPrefix: Bool = false) {
        if takesPrefix { pieces.append("") }
        pieces[pieces.count - 1] += text
    }

    package func text(prefix: String) -> String { pieces.joined(separator: prefix) }
}

/// Writes a file's code in the form that fuses with others', and means the same on any renderer.
struct CodeWriter {
    private(set) var code = Template()
    /// Statements that set its global variables afresh, since one invocation draws many pixels.
    private(set) var reset = Template()
    /// The words of GLSL that it uses and that the engine supplies.
    private(set) var supplied: Set<String> = []

    private let outline: Outline
    /// Each token, with any new name.
    private var words: [(token: Token, takesPrefix: Bool)]
    private var dropped: Set<Int>
    /// What goes before each token.
    private var insertions: [Int: Template] = [:]

    static let derivativeWords: Set = [
        "dFdx", "dFdy", "fwidth", "dFdxFine", "dFdyFine", "fwidthFine", "dFdxCoarse", "dFdyCoarse",
        "fwidthCoarse",
    ]
    static let samplerWords = TextureCalls.names.union(["sampler2D"])

    /// What older GLSL leaves free for names, and 4.50 does not.
    private static let newKeywords: Set = [
        "sample", "sampler", "patch", "subroutine", "precise", "buffer", "shared", "coherent",
        "restrict", "readonly", "writeonly", "filter", "common", "partition", "active", "resource",
        "input", "output", "half", "smooth", "flat", "centroid", "noperspective",
    ]
    /// The functions that glslang cannot work out for a constant.
    private static let unfolded: Set = [
        "transpose", "inverse", "determinant", "matrixCompMult", "sinh", "cosh", "tanh", "asinh",
        "acosh", "atanh", "fma", "ldexp", "floatBitsToInt", "floatBitsToUint", "intBitsToFloat",
        "uintBitsToFloat", "bitCount", "findLSB", "findMSB", "bitfieldExtract", "bitfieldInsert",
        "bitfieldReverse", "packHalf2x16", "unpackHalf2x16", "packUnorm2x16", "unpackUnorm2x16",
        "packSnorm2x16", "unpackSnorm2x16", "packUnorm4x8", "unpackUnorm4x8", "packSnorm4x8",
        "unpackSnorm4x8",
    ]
    private static let numberTypes = Set(
        ["float", "int", "uint", "bool"]
            + ["vec", "ivec", "uvec", "bvec", "mat"].flatMap { type in
                (2...4).map { "\(type)\($0)" }
            })

    /// `offered` are the global names that the engine declares for the file, `pictures` those of
    /// them that are both a function and a sampler, and `consumed` the tokens that glslang is not
    /// to see. `mayBeForeign` is for another host's conventions.
    init(
        _ outline: Outline, offered: Set<String>, pictures: Set<String>, consumed: Set<Int>,
        mayBeForeign: Bool
    ) {
        self.outline = outline
        words = outline.tokens.map { ($0, false) }
        // A GPU may take a lower precision at its word, where the CPU renderer has only one.
        dropped = consumed.union(outline.uses(of: Declaration.precisions))
        rename(
            global: outline.globalNames.union(offered), pictures: pictures,
            mayBeForeign: mayBeForeign)
        keepEndlessLoops()
        demoteUnfoldedConstants()
        for declaration in outline.declarations
        where declaration.isChangeable && !consumed.contains(declaration.type) {
            for variable in declaration.variables {
                initialize(variable, of: declaration)
            }
        }
        replaceDiscards()
        for index in words.indices {
            if let inserted = insertions[index] { code += inserted }
            code += copy(index..<index + 1)
        }
    }

    /// The tokens of a range as they are written out.
    private func copy(_ range: Range<Int>) -> Template {
        var template = Template()
        for index in range where !dropped.contains(index) {
            template.append(words[index].token, takesPrefix: words[index].takesPrefix)
        }
        return template
    }

    /// Code of the engine's own, whose errors lie at a token. Its names that start with `own` are
    /// the file's own, and take the prefix.
    private func text(_ code: String, at index: Int) -> Template {
        var template = Template()
        for var token in outline.tokens[min(index, words.count - 1)].adding(code) {
            let isOwn = token.text.hasPrefix("own")
            if isOwn { token.text = "halation" + token.text.dropFirst("own".count) }
            template.append(token, takesPrefix: isOwn)
        }
        return template
    }

    private mutating func insert(_ parts: Template..., before index: Int) {
        for part in parts {
            insertions[index, default: Template()] += part
        }
    }

    private mutating func rename(global: Set<String>, pictures: Set<String>, mayBeForeign: Bool) {
        for index in outline.uses(of: global) {
            words[index].takesPrefix = true
            guard pictures.contains(outline[index]), outline[index + 1] != "(" else { continue }
            words[index].token.text = EffectFile.samplerName(ofPicture: outline[index])
        }
        for index in words.indices where Self.newKeywords.contains(outline[index]) {
            words[index].takesPrefix =
                !["precise", "shared"].contains(outline[index]) || !outline.isName(index + 1)
        }
        // A constant may call only GLSL's own functions.
        let constants = Set(outline.declarations.filter(\.isConstant).flatMap(\.range))
        let own = Self.samplerWords.union(Self.derivativeWords).union(mayBeForeign ? ["pow"] : [])
        for index in outline.uses(of: own.subtracting(global))
        where outline[index] != "pow" || !constants.contains(index) {
            supplied.insert(outline[index])
            words[index].token.text = "halation_" + outline[index]
        }
    }

    /// A driver may drop a `while (true)` or a `for (;;)` that has no way out, and draw nonsense
    /// where it should run into the time limit.
    private mutating func keepEndlessLoops() {
        for loop in outline.uses(of: ["for", "while"]) where outline[loop + 1] == "(" {
            let condition =
                outline[loop] == "for" ? outline.first(of: [";"], from: loop + 2) + 1 : loop + 2
            guard ["true", ";"].contains(outline[condition]) else { continue }
            let call = outline[condition] == ";" ? "halationAlways()" : "halationAlways() &&"
            insert(text(call, at: condition), before: condition)
        }
    }

    /// Makes plain variables of the global constants that GLSL allows and glslang does not.
    private mutating func demoteUnfoldedConstants() {
        var unfolded = Self.unfolded
        for declaration in outline.declarations
        where declaration.scope == .file && declaration.isConstant
            && declaration.range.contains(where: { unfolded.contains(outline[$0]) })
        {
            dropped.formUnion(declaration.range.filter { outline[$0] == "const" })
            unfolded.formUnion(declaration.variables.map { outline[$0.name] })
        }
    }

    /// Gives a variable its first value each time that its scope is entered: zero if it has none.
    private mutating func initialize(_ variable: Declaration.Variable, of declaration: Declaration)
    {
        let (type, place) = (outline[declaration.type], variable.name)
        let lengths = outline.lengths(of: variable, in: declaration)
        let isNumber = Self.numberTypes.contains(type) && lengths.isEmpty
        // Not every type has a constructor of zeros, so such a variable copies a second one that
        // nothing writes. A list in braces cannot be assigned either.
        let pristine = "ownFirst\(place)"
        var value = variable.value.map(copy) ?? text(isNumber ? "\(type)(0)" : pristine, at: place)
        let isSized = !lengths.contains(where: \.isEmpty)
        if declaration.scope == .function {
            guard variable.value == nil, isSized else { return }
            if !isNumber {
                insert(
                    text(pristine, at: place), copy(variable.sizes), text(",", at: place),
                    before: place
                )
            }
            return insert(text("=", at: place), value, before: variable.end)
        }
        if variable.value.map({ outline[$0.lowerBound] == "{" }) ?? !isNumber {
            guard variable.value != nil || isSized else { return }
            insert(
                text(", \(pristine)", at: place), copy(variable.sizes), text("=", at: place),
                copy(place..<place + 1), before: variable.end)
            value = text(pristine, at: place)
        }
        for part in [copy(place..<place + 1), text("=", at: place), value, text(";", at: place)] {
            reset += part
        }
    }

    /// Compute shaders have no `discard`. It leaves its function, and the pixel is then cleared.
    private mutating func replaceDiscards() {
        for function in outline.functions {
            for index in function.body
            where outline[index] == "discard" && outline[index + 1] == ";" {
                supplied.insert("discard")
                dropped.formUnion([index, index + 1])
                insert(text("{ ownDiscards = true;", at: index), before: index)
                guard outline[function.resultType.upperBound - 1] != "void" else {
                    insert(text("return; }", at: index), before: index)
                    continue
                }
                let rest = text("halationNothing; return halationNothing; }", at: index)
                insert(copy(function.resultType), rest, before: index)
            }
        }
    }
}

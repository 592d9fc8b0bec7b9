import HalationCore

extension Adaptation {
    /// A filter, a generator or a transition in the Interactive Shader Format.
    init(
        isf header: ISFHeader, _ code: SourceText, outline: Outline, vertex: SourceText?,
        name: String
    ) throws {
        self.init(inputs: [], summary: header.description?.onOneLine ?? "")
        try locating(file: name) {
            try header.checkThatFramesStandAlone()
            try readInputs(of: header)
        }
        add(BuiltInShaders.text("core/dialects/isf"), to: name)
        if kind == .transition { add("float progress = host_progress;", to: name) }
        // Some files use the name under which the first hosts kept an image's rectangle.
        for image in inputs + parameters.filter(\.isImage).map(\.name) {
            add("#define _\(image)_imgRect vec4(0.0, 0.0, IMG_SIZE(\(image)))", to: name)
        }
        if let vertex {
            source += try Self.vertexCode(vertex)
            source += code.rewritten(as: Self.withoutVaryings(outline))
        } else {
            add("void vertex_main() {}", to: name)
            source += code
        }
        try locating(file: name) { try addPasses(header.passes, to: name) }
        // With passes, the pixel that is being drawn is not always one of the clip's.
        guard passes.isEmpty else { return }
        inPlaceReads = [
            "IMG_THIS_PIXEL(_)", "IMG_THIS_NORM_PIXEL(_)", "IMG_PIXEL(_, gl_FragCoord.xy)",
            "IMG_NORM_PIXEL(_, isf_FragNormCoord)", "IMG_NORM_PIXEL(_, isf_FragNormCoord.xy)",
        ]
    }

    private mutating func readInputs(of header: ISFHeader) throws {
        let images = header.inputs.filter { $0.type == "image" }.map(\.name)
        if images.contains("startImage"), images.contains("endImage") {
            (kind, inputs) = (.transition, ["startImage", "endImage"])
        } else {
            inputs = images.contains("inputImage") ? ["inputImage"] : Array(images.prefix(1))
        }
        let taken = inputs + (kind == .transition ? ["progress"] : [])
        parameters = try header.inputs.filter { !taken.contains($0.name) }.map(EffectParameter.init)
        for (name, image) in header.imported.sorted(by: { $0.key < $1.key }) {
            var parameter = EffectParameter(name: name, type: EffectParameter.imageType)
            parameter.image = EffectParameter.Image(path: image.path)
            parameters.append(parameter)
        }
        let names = inputs + parameters.map(\.name) + header.passes.compactMap(\.target)
        for name in names where !name.isIdentifier {
            throw invalidShader("\(name.quoted) cannot be a name in GLSL")
        }
    }

    /// The same `main` runs for each pass, and the last pass is the result.
    private mutating func addPasses(_ list: [ISFHeader.Pass], to name: String) throws {
        let variables = parameters.map(\.name)
        var result = "host_run(0, false)"
        for (index, pass) in list.enumerated() {
            let sides = try [("$WIDTH", pass.width), ("$HEIGHT", pass.height)].map {
                try SizeFormula($1?.text ?? $0, variables: variables)
            }
            let isSized = pass.width != nil || pass.height != nil
            let isLast = index == list.count - 1
            result = "host_run(\(index), \(pass.float?.numbers.first ?? 0 > 0))"
            guard isLast ? isSized : pass.target != nil else { continue }
            let (target, function) = (pass.target ?? "host_last", "host_pass\(index)")
            add("vec4 \(function)(vec2 host_at) { return \(result); }", to: name)
            passes.append(
                EffectPass(name: target, work: .data(function, sides: isSized ? sides : nil)))
            result = "IMG_THIS_NORM_PIXEL(\(target))"
        }
        // A target that is never filled may still be named.
        let unfilled = Set(list.compactMap(\.target)).subtracting(passes.map(\.name))
        let code = source
        source = SourceText()
        for target in unfilled.sorted() {
            add("#define \(target) halation_sampler2D(-1, vec2(1.0))", to: name)
        }
        source += code
        add("vec4 \(Self.entry)(vec2 host_at) { return \(result); }", to: name)
    }

    private static let varyingQualifiers = ["varying", "in", "out"]

    /// A vertex shader that runs for each pixel. Its varyings become plain variables, and its
    /// other names are kept apart from the fragment shader's.
    private static func vertexCode(_ code: SourceText) throws -> SourceText {
        var tokens = Token.split(code.text)
        if let moving = tokens.first(where: { $0.text == "gl_Position" }) {
            throw invalidShader(
                "a vertex shader cannot move the corners through gl_Position"
            ).located(atLine: moving.line, among: code.origins, of: code.origins[0].file)
        }
        let outline = Outline(tokens)
        var own = outline.globalNames
        for statement in outline.declarations
        where varyingQualifiers.contains(tokens[statement[0]].text) {
            own.subtract(statement.map { tokens[$0].text })
            tokens[statement[0]].text = ""
        }
        for index in outline.uses(of: own) {
            tokens[index].text = "vertex_" + tokens[index].text
        }
        return code.rewritten(as: tokens)
    }

    private static func withoutVaryings(_ outline: Outline) -> [Token] {
        var tokens = outline.tokens
        for statement in outline.declarations
        where varyingQualifiers.contains(tokens[statement[0]].text) {
            for index in statement {
                tokens[index].text = ""
            }
        }
        return tokens
    }
}

extension ISFHeader {
    fileprivate func checkThatFramesStandAlone() throws {
        if let sound = inputs.first(where: { ["audio", "audioFFT"].contains($0.type) }) {
            throw invalidShader(
                "its input \(sound.name.quoted) is of the type \(sound.type), and an effect "
                    + "cannot read audio")
        }
        let kept = passes.first { $0.persistent?.numbers.first ?? 0 > 0 }
        guard kept != nil || hasPersistentBuffers else { return }
        throw invalidShader(
            "it has a PERSISTENT buffer\(kept?.target.map { ", \($0.quoted)," } ?? "") for "
                + "feedback between frames, and a frame cannot depend on an earlier one")
    }
}

extension String {
    fileprivate var isIdentifier: Bool {
        first?.isNumber == false && utf8.count <= 256
            && allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "_") }
    }
}

import HalationCore

extension Adaptation {
    /// A filter, a generator or a transition in the Interactive Shader Format.
    init(
        isf header: ISFHeader, _ file: SourceFile, vertex: SourceFile?, preprocessor: Preprocessor
    ) throws {
        self.init(inputs: [], namesPictures: true)
        try readInputs(of: header)
        let after = try addPasses(header.passes, persistent: header.persistentTargets)
        var before = [BuiltInShaders.text("core/dialects/isf")]
        if kind == .transition { before.append("float progress = host_progress;") }
        if vertex == nil { before.append("void vertex_main() {}") }
        // Some files use the name under which the first hosts kept an image's rectangle.
        for image in inputs + parameters.filter(\.isImage).map(\.name) {
            before.append("#define _\(image)_imgRect vec4(0.0, 0.0, IMG_SIZE(\(image)))")
        }
        // A target that is never filled may still be named.
        let unfilled = Set(header.passes.compactMap(\.target)).subtracting(passes.map(\.name))
        before += unfilled.sorted().map { "#define \($0) halationNoPicture" }
        var preprocessor = preprocessor
        code = try preprocessor.read(generated: before.joined(separator: "\n"), in: file)
        // Each of the two shaders has its own macros.
        var (forVertex, forFragment) = (preprocessor, preprocessor)
        var fragment = try forFragment.read(file)
        if let vertex {
            code.tokens += try Self.vertexCode(forVertex.read(vertex).tokens)
            fragment.tokens = Self.withoutVaryings(Outline(fragment.tokens))
        }
        code += fragment
        code += try preprocessor.read(generated: after.joined(separator: "\n"), in: file)
        // With passes, the pixel that is being drawn is not always one of the clip's.
        guard passes.isEmpty else { return }
        inPlaceReads =
            ["host_uv", "isf_FragNormCoord", "isf_FragNormCoord.xy"].map {
                "halation_texture(_, \($0))"
            }
            + ["halationAtPixel(_, gl_FragCoord.xy)"]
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
            parameter.image = EffectParameter.Image(content: .file(image.path))
            parameters.append(parameter)
        }
        let names = inputs + parameters.map(\.name) + header.passes.compactMap(\.target)
        for name in names where !name.isIdentifier {
            throw invalidShader("\(name.quoted) cannot be a name in GLSL")
        }
    }

    /// The same `main` runs for each pass, and the last pass is the result. This returns the
    /// functions that run it.
    private mutating func addPasses(
        _ list: [ISFHeader.Pass], persistent: Set<String>
    ) throws -> [String] {
        var functions: [String] = []
        let variables = parameters.map(\.name)
        var result = "host_run(0, false)"
        for (index, pass) in list.enumerated() {
            let sides = try [("$WIDTH", pass.width), ("$HEIGHT", pass.height)].map {
                try SizeFormula($1?.text ?? $0, variables: variables)
            }
            let isSized = pass.width != nil || pass.height != nil
            let isLast = index == list.count - 1
            let isFloat = pass.float?.numbers.first ?? 0 > 0
            let persists = pass.target.map(persistent.contains) == true
            result = "host_run(\(index), \(isFloat))"
            guard isLast ? isSized || persists : pass.target != nil else { continue }
            let (target, function) = (pass.target ?? "host_last", "host_pass\(index)")
            functions.append("vec4 \(function)(vec2 host_at) { return \(result); }")
            var filled = EffectPass(name: target, work: .function(function))
            (filled.sides, filled.isData) = (isSized ? sides : nil, true)
            // Rounding to half floats would add up from frame to frame.
            filled.isFloat = isFloat && persists
            if persists, !list[(index + 1)...].contains(where: { $0.target == target }) {
                filled.memory = .all
            }
            passes.append(filled)
            result = "IMG_THIS_NORM_PIXEL(\(target))"
        }
        return functions + ["vec4 \(Self.entry)(vec2 host_at) { return \(result); }"]
    }

    private static func varyings(in outline: Outline) -> [Range<Int>] {
        outline.statements.filter { ["varying", "in", "out"].contains(outline[$0.lowerBound]) }
    }

    /// A vertex shader that runs for each pixel. Its varyings become plain variables, and its
    /// other names are kept apart from the fragment shader's.
    private static func vertexCode(_ code: [Token]) throws -> [Token] {
        if let moving = code.first(where: { $0.text == "gl_Position" }) {
            throw moving.fault("a vertex shader cannot move the corners through gl_Position")
        }
        var tokens = code
        let outline = Outline(code)
        let shared = varyings(in: outline)
        for index in outline.uses(
            of: outline.globalNames.subtracting(shared.joined().map { outline[$0] }))
        {
            tokens[index].text = "vertex_" + tokens[index].text
        }
        tokens.removeSubranges(RangeSet(shared.map { $0.prefix(1) }))
        return tokens
    }

    private static func withoutVaryings(_ outline: Outline) -> [Token] {
        Array(outline.tokens.removingSubranges(RangeSet(varyings(in: outline))))
    }
}

extension String {
    var isIdentifier: Bool {
        first?.isNumber == false && utf8.count <= 256
            && allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "_") }
    }
}

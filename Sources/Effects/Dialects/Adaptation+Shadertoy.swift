extension Adaptation {
    /// The Image tab of a Shadertoy shader, or nil for any other code. The clip is `iChannel0`.
    init?(shadertoy own: Preprocessor.Output, outline: Outline, of file: SourceFile) throws {
        // A helper may have the same name, but does not hand its result out as this does.
        let isShadertoy = outline.functions.contains { function in
            function.name == "mainImage"
                && function.parameters.contains { outline[$0].hasSuffix("out") }
        }
        guard isShadertoy else { return nil }
        self.init(inputs: ["iChannel0"])
        let mentioned = Set(outline.tokens.map(\.text)).subtracting(outline.globalNames)
        idleParameters = Set(
            ["iChannel1", "iChannel2", "iChannel3", "iMouse"].filter(file.text.contains))
        var macros: [String] = []
        for channel in ["iChannel1", "iChannel2", "iChannel3"] {
            guard mentioned.contains(channel) else {
                macros.append("#define \(channel) halationNoPicture")
                continue
            }
            var parameter = EffectParameter(name: channel, type: EffectParameter.imageType)
            parameter.image = EffectParameter.Image(wrap: .repeat)
            parameter.summary = "An image, which repeats."
            parameters.append(parameter)
        }
        if mentioned.contains("iMouse") {
            var mouse = EffectParameter(name: "iMouse", type: "vec4")
            mouse.isInPixels = true
            mouse.summary = "Where the pointer is, and where it was pressed, from the bottom left."
            parameters.append(mouse)
        }
        if mentioned.contains("iChannelResolution") { macros.append("#define HOST_NEEDS_SIZES") }
        var preprocessor = Preprocessor(includer: Includer())
        let before = (macros + [BuiltInShaders.text("core/dialects/shadertoy")]).joined(
            separator: "\n")
        code = try preprocessor.read(engines: before, in: file)
        code += own
        code += try preprocessor.read(
            engines: BuiltInShaders.text("core/dialects/shadertoy-entry"), in: file)
    }
}

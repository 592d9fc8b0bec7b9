extension Adaptation {
    /// The Image tab of a Shadertoy shader. The clip is `iChannel0`.
    init(shadertoy code: SourceText, outline: Outline, name: String) {
        self.init(inputs: ["iChannel0"])
        let mentioned = Set(outline.tokens.map(\.text)).subtracting(outline.globalNames)
        for channel in ["iChannel1", "iChannel2", "iChannel3"] {
            if mentioned.contains(channel) {
                var parameter = EffectParameter(name: channel, type: EffectParameter.imageType)
                parameter.image = EffectParameter.Image(wrap: .repeat)
                parameter.summary = "An image, which repeats."
                parameters.append(parameter)
            } else if !outline.globalNames.contains(channel) {
                add("#define \(channel) halation_sampler2D(-1, vec2(1.0))", to: name)
            }
        }
        if mentioned.contains("iMouse") {
            var mouse = EffectParameter(name: "iMouse", type: "vec4")
            mouse.isInPixels = true
            mouse.summary = "Where the pointer is, and where it was pressed, from the bottom left."
            parameters.append(mouse)
        }
        add(BuiltInShaders.text("core/dialects/shadertoy"), to: name)
        source += code
        add(BuiltInShaders.text("core/dialects/shadertoy-entry"), to: name)
    }
}

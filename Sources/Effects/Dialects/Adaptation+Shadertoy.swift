import HalationCache
import HalationCore

extension Adaptation {
    private typealias Image = EffectParameter.Image

    /// The Image tab of a Shadertoy shader, or nil for any other code. The clip is `iChannel0`.
    init?(shadertoy own: Preprocessor.Output, outline: Outline, of file: SourceFile) throws {
        // A helper may have the same name, but does not hand its result out as this does.
        let isShadertoy = outline.functions.contains { function in
            function.name == "mainImage"
                && function.parameters.contains { outline[$0].hasSuffix("out") }
        }
        guard isShadertoy else { return nil }
        let channels =
            [Image(content: .picture("source"))] + repeatElement(Image(wrap: .repeat), count: 3)
        try self.init(tab: own, outline: outline, channels: channels, isBuffer: false, of: file)
    }

    /// All the tabs of a Shadertoy shader. Each buffer is a pass, which is kept for the next frame
    /// if it or a buffer before it reads it.
    init(shadertoy export: ShadertoyExport, of file: SourceFile) throws {
        try self.init(tab: export.image, in: export, of: file)
        let whole = Digest(file.text)
        var earlier: [EffectParameter] = []
        for (number, tab) in export.buffers.enumerated() {
            let part = try Adaptation(tab: tab, in: export, of: file)
                .part(named: tab.title(in: file), of: whole, number: number)
            var pass = EffectPass(name: tab.identifier, work: .part(part))
            (pass.isData, pass.isFloat) = (true, true)
            earlier += part.parameters
            if earlier.contains(where: { $0.image?.content == .picture(pass.name) }) {
                pass.memory = .all
            }
            passes.append(pass)
            for parameter in part.parameters.map({ $0.offered(by: pass) })
            where !parameters.contains(where: { $0.name == parameter.name }) {
                parameters.append(parameter)
            }
        }
    }

    private init(tab: ShadertoyExport.Tab, in export: ShadertoyExport, of file: SourceFile) throws {
        var preprocessor = Preprocessor(includer: Includer())
        var own = try preprocessor.read(generated: "#define GL_ES 1", in: file)
        for source in export.common + [tab] {
            own += try preprocessor.read(
                SourceFile(text: source.code, name: source.title(in: file)))
        }
        try self.init(
            tab: own, outline: Outline(own.tokens),
            channels: export.channels(of: tab), isBuffer: tab.type == "buffer",
            of: file)
    }

    private init(
        tab own: Preprocessor.Output, outline: Outline, channels: [Image], isBuffer: Bool,
        of file: SourceFile
    ) throws {
        self.init(inputs: ["source"])
        let mentioned = Set(outline.tokens.map(\.text)).subtracting(outline.globalNames)
        let needsSizes = mentioned.contains("iChannelResolution")
        var macros = needsSizes ? ["#define HOST_NEEDS_SIZES"] : []
        for (index, image) in channels.enumerated() {
            var channel = EffectParameter(name: "iChannel\(index)", type: EffectParameter.imageType)
            (channel.image, channel.summary) = (image, image.summary)
            if case .sound = image.content { channel.control = .spectrum }
            if mentioned.contains(channel.name) || (needsSizes && image.content != .file("")) {
                parameters.append(channel)
            } else {
                macros.append("#define \(channel.name) halationNoPicture")
            }
        }
        if mentioned.contains("iMouse") {
            var mouse = EffectParameter(name: "iMouse", type: "vec4")
            mouse.isInPixels = true
            mouse.summary = "Where the pointer is, and where it was pressed, from the bottom left."
            parameters.append(mouse)
        }
        idleParameters = Set(
            ((0..<4).map { "iChannel\($0)" } + ["iMouse"]).filter(file.text.contains))
        var preprocessor = Preprocessor(includer: Includer())
        let before = macros + [BuiltInShaders.text("core/dialects/shadertoy")]
        code = try preprocessor.read(generated: before.joined(separator: "\n"), in: file)
        code += own
        let entry = "core/dialects/shadertoy-\(isBuffer ? "buffer" : "entry")"
        code += try preprocessor.read(generated: BuiltInShaders.text(entry), in: file)
    }
}

extension EffectParameter {
    /// The parameter by which a file sets this one of a pass's part. Numbers are common to all.
    package func offered(by pass: EffectPass) -> EffectParameter {
        guard isImage else { return self }
        var offered = EffectParameter(name: "\(pass.name).\(name)", type: type)
        (offered.image, offered.summary, offered.control) = (image, summary, control)
        offered.isOfPart = true
        return offered
    }
}

extension EffectParameter.Image {
    fileprivate var summary: String {
        switch content {
        case .picture("source"): "The clip, unless it is set."
        case .picture(let name): "\(name), unless it is set."
        case .sound: "The film's sound, unless it is set."
        default: wrap == .repeat ? "An image, which repeats." : "An image."
        }
    }
}

import CHalationGlslang
import HalationCache
import HalationCore
import HalationEffects

/// Compiles GLSL to SPIR-V with glslang, and keeps the results on disk. A process's first
/// compile takes a tenth of a second, so a run whose shaders are all cached never starts glslang.
package struct ShaderCompiler: Sendable {
    private let cache: DiskCache
    private let checked = Memo<Digest, Bool>(capacity: 1_024)

    private static let glslang = Guarded(glslang_initialize_process())
    private static let version =
        "\(GLSLANG_VERSION_MAJOR).\(GLSLANG_VERSION_MINOR).\(GLSLANG_VERSION_PATCH)"

    package init(cache: DiskCache) {
        self.cache = cache.section("spirv")
    }

    /// The SPIR-V of a program followed by a renderer's `host` code, as glslang emits it:
    /// drivers optimise for themselves, and so does the CPU renderer.
    package func compile(_ program: Program, host: String) throws -> [UInt32] {
        let source = program.glsl + host
        let key = Digest(Self.version, source)
        if let bytes = cache.load(key) {
            return bytes.withUnsafeBytes { Array($0.bindMemory(to: UInt32.self)) }
        }
        let words = try Self.glslang.withLock { _ in try Self.translate(source, of: program) }
        cache.store(words.withUnsafeBytes(Array.init), for: key)
        return words
    }

    /// Compiles each function of a file that the engine runs, to find its errors before a render.
    package func check(_ file: EffectFile) throws {
        _ = try checked.value(for: file.digest) {
            try compileFunctions(of: file)
            return true
        }
    }

    private func compileFunctions(of file: EffectFile) throws {
        for function in file.reads.keys.sorted() {
            let takesPixel = file.kind == .color && function == file.entry
            let stage = Program.Stage(
                file: file, function: function, color: Program.ColorContext(), slot: 0,
                pixel: takesPixel ? .stream(0, isPremultiplied: false) : nil)
            let program = Program(
                stages: [stage], valueCount: BuiltIn.slotCount + file.parameters.count,
                streamCount: 1)
            _ = try compile(program, host: program.plainHost)
        }
    }

    private static func translate(_ source: String, of program: Program) throws -> [UInt32] {
        try source.withCString { code in
            var input = glslang_input_t()
            input.language = GLSLANG_SOURCE_GLSL
            input.stage = GLSLANG_STAGE_COMPUTE
            input.client = GLSLANG_CLIENT_VULKAN
            input.client_version = GLSLANG_TARGET_VULKAN_1_1
            input.target_language = GLSLANG_TARGET_SPV
            input.target_language_version = GLSLANG_TARGET_SPV_1_3
            input.code = code
            input.default_version = 450
            input.default_profile = GLSLANG_NO_PROFILE
            input.resource = glslang_default_resource()
            let shader = glslang_shader_create(&input)
            defer { glslang_shader_delete(shader) }
            guard glslang_shader_preprocess(shader, &input) != 0,
                glslang_shader_parse(shader, &input) != 0
            else {
                throw error(in: String(cString: glslang_shader_get_info_log(shader)), of: program)
            }

            let linked = glslang_program_create()
            defer { glslang_program_delete(linked) }
            glslang_program_add_shader(linked, shader)
            let rules = GLSLANG_MSG_SPV_RULES_BIT.rawValue | GLSLANG_MSG_VULKAN_RULES_BIT.rawValue
            guard glslang_program_link(linked, Int32(rules)) != 0 else {
                throw error(in: String(cString: glslang_program_get_info_log(linked)), of: program)
            }
            glslang_program_SPIRV_generate(linked, GLSLANG_STAGE_COMPUTE)
            let count = glslang_program_SPIRV_get_size(linked)
            return Array(
                UnsafeBufferPointer(start: glslang_program_SPIRV_get_ptr(linked), count: count))
        }
    }

    /// The first error of a log, whose lines read `ERROR: FILE:LINE: message`, in the user's terms.
    private static func error(in log: String, of program: Program) -> HalationError {
        var text =
            log.split(separator: "\n").first { $0.hasPrefix("ERROR: ") }?.dropFirst(7) ?? log[...]
        for index in program.stages.indices {
            text = text.replacing(Program.prefix(ofStage: index), with: "")
        }
        text = text.replacing("halation_", with: "")
        let fields = text.split(separator: ":", maxSplits: 2)
        let onlyFile = program.stages.count == 1 ? program.stages[0].file.name : nil
        guard fields.count == 3, let number = Int(fields[0]), let line = Int(fields[1]) else {
            return HalationError(.invalidShader, text.trimmed, file: onlyFile)
        }
        let message = fields[2].trimmed.trimmingPrefix("'' :").trimmed.replacing(
            "' : ", with: "': ")
        guard program.stages.indices.contains(number - 1) else {
            return HalationError(.invalidShader, message, file: onlyFile)
        }
        let stage = program.stages[number - 1]
        guard line >= Program.entryLine else {
            return invalidShader(message + (stage.file.advice(on: message).map { ". \($0)" } ?? ""))
                .located(atLine: line, among: stage.file.origins, of: stage.file.name)
        }
        let signature = "vec4 \(stage.function)(\(stage.pixel == nil ? "vec2 uv" : "vec4 pixel"))"
        let hint =
            message.contains("syntax")
            ? "it ends too soon: a brace or a semicolon is missing"
            : "\(stage.function) must be declared as `\(signature)`"
        return HalationError(.invalidShader, hint, file: stage.file.name)
    }
}

extension EffectFile {
    /// The way out, where one of glslang's messages is about a name from elsewhere.
    fileprivate func advice(on message: String) -> String? {
        guard message.contains(": undeclared") || message.contains(": no matching") else {
            return nil
        }
        let name = String(message.dropFirst().prefix { $0 != "'" })
        if let library = BuiltInShaders.library(defining: name) {
            return origins.contains { $0.file == library } ? nil : "Add #include \(library)."
        }
        if isAdapted { return nil }
        if name == "gl_FragCoord" { return "A pixel's place is uv * resolution." }
        let isPicture = inputs.contains(name) || passes.contains { $0.name == name }
        return isPicture ? "Read it as \(name)(uv)." : nil
    }
}

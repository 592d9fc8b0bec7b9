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
    static let glslangVersion =
        "\(GLSLANG_VERSION_MAJOR).\(GLSLANG_VERSION_MINOR).\(GLSLANG_VERSION_PATCH)"

    package init(cache: DiskCache) {
        self.cache = cache.section("spirv")
    }

    /// The SPIR-V of a program followed by a renderer's `host` code, much as glslang emits it:
    /// drivers optimise for themselves, and so does the CPU renderer.
    package func compile(_ program: Program, host: String) throws -> SPIRV {
        let source = program.glsl() + host
        let key = Digest(Self.glslangVersion, source)
        let words: [UInt32]
        if let bytes = cache.load(key) {
            words = bytes.withUnsafeBytes { Array($0.bindMemory(to: UInt32.self)) }
        } else {
            guard case .success(let translated) = Self.translate(source) else {
                throw Self.faults(in: program, host: host).first?.error
                    ?? invalidShader("it does not compile")
            }
            words = translated
            cache.store(words.withUnsafeBytes(Array.init), for: key)
        }
        var spirv = try locating(file: program.onlyFile?.name) {
            let spirv = try SPIRV(words)
            try spirv.checkLimits()
            return spirv
        }
        spirv.numberDerivativeSites()
        spirv.hoistTables()
        return spirv
    }

    /// Compiles each function of a file that the engine runs, to find its errors before a render.
    package func check(_ file: EffectFile) throws {
        _ = try checked.value(for: file.digest) {
            // Which of a file's many hooks run depends on the picture, so they wait until then.
            for program in file.hooks.isEmpty ? Program.checking(file) : [] {
                _ = try compile(program, host: program.plainHost)
            }
            return true
        }
    }

    /// All that glslang finds wrong with a file.
    package static func faults(in file: EffectFile) -> [ShaderFault] {
        var faults: [ShaderFault] = []
        for program in Program.checking(file) {
            faults += Self.faults(in: program, host: program.plainHost).filter {
                !faults.contains($0)
            }
        }
        return faults
    }

    private static func faults(in program: Program, host: String) -> [ShaderFault] {
        guard case .failure(let log) = translate(program.glsl(apart: true) + host) else {
            return []
        }
        return log.faults(in: program)
    }

    /// What glslang's own preprocessor makes of some GLSL.
    package static func preprocessed(_ source: String) -> String? {
        withShader(source) { shader, input in
            guard glslang_shader_preprocess(shader, input) != 0 else { return nil }
            return String(cString: glslang_shader_get_preprocessed_code(shader))
        }
    }

    private static func withShader<Result>(
        _ source: String, _ body: (OpaquePointer?, UnsafePointer<glslang_input_t>) -> Result
    ) -> Result {
        glslang.withLock { _ in
            source.withCString { code in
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
                input.messages = GLSLANG_MSG_CASCADING_ERRORS_BIT
                input.resource = glslang_default_resource()
                let shader = glslang_shader_create(&input)
                defer { glslang_shader_delete(shader) }
                return body(shader, &input)
            }
        }
    }

    private static func translate(_ source: String) -> Result<[UInt32], CompilerLog> {
        withShader(source) { shader, input in
            guard glslang_shader_preprocess(shader, input) != 0,
                glslang_shader_parse(shader, input) != 0
            else {
                return .failure(
                    CompilerLog(text: String(cString: glslang_shader_get_info_log(shader))))
            }
            let linked = glslang_program_create()
            defer { glslang_program_delete(linked) }
            glslang_program_add_shader(linked, shader)
            let rules = GLSLANG_MSG_SPV_RULES_BIT.rawValue | GLSLANG_MSG_VULKAN_RULES_BIT.rawValue
            guard glslang_program_link(linked, Int32(rules)) != 0 else {
                return .failure(
                    CompilerLog(text: String(cString: glslang_program_get_info_log(linked))))
            }
            // By default it also validates its own output, which takes minutes for many branches.
            var options = glslang_spv_options_t()
            glslang_program_SPIRV_generate_with_options(linked, GLSLANG_STAGE_COMPUTE, &options)
            let count = glslang_program_SPIRV_get_size(linked)
            return .success(
                Array(
                    UnsafeBufferPointer(start: glslang_program_SPIRV_get_ptr(linked), count: count))
            )
        }
    }
}

extension Program {
    /// A program for each function of a file that the engine runs.
    fileprivate static func checking(_ file: EffectFile) -> [Program] {
        file.reads.keys.sorted().map { function in
            let takesPixel = file.kind == .color && function == file.entry
            let stage = Stage(
                file: file, function: function, color: ColorContext(), slot: 0,
                pixel: takesPixel ? .stream(0, isPremultiplied: false) : nil)
            return Program(
                stages: [stage], valueCount: BuiltIn.slotCount + file.slots.count,
                streamCount: 1)
        } + file.parts.flatMap(checking)
    }
}

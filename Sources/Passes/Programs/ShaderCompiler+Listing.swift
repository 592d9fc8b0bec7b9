import CHalationGlslang
import HalationCore
import HalationEffects

extension ShaderCompiler {
    /// A program's SPIR-V as text, without any renderer's code for reading and writing pictures.
    package func listing(of program: Program) throws -> String {
        let words = try compile(program, host: program.plainHost).words
        let context = spvContextCreate(SPV_ENV_VULKAN_1_1)
        defer { spvContextDestroy(context) }
        let options =
            SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES.rawValue
            | SPV_BINARY_TO_TEXT_OPTION_INDENT.rawValue
        var text: spv_text?
        defer { spvTextDestroy(text) }
        guard spvBinaryToText(context, words, words.count, options, &text, nil) == SPV_SUCCESS,
            let text
        else { throw invalidShader("its SPIR-V cannot be shown as text") }
        return String(cString: text.pointee.str)
    }
}

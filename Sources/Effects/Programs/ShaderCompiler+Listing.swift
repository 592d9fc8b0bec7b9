import CHalationGlslang
import HalationCore

extension ShaderCompiler {
    /// A program's SPIR-V as text, without any renderer's code for reading and writing pictures.
    package func listing(of program: Program) throws -> String {
        let words = try compile(program, host: program.plainHost)
        let context = spvContextCreate(SPV_ENV_VULKAN_1_1)
        defer { spvContextDestroy(context) }
        let options =
            SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES.rawValue
            | SPV_BINARY_TO_TEXT_OPTION_INDENT.rawValue
        var text: spv_text?
        defer { spvTextDestroy(text) }
        guard spvBinaryToText(context, words, words.count, options, &text, nil) == SPV_SUCCESS,
            let text
        else { throw HalationError(.invalidShader, "its SPIR-V cannot be shown as text") }
        return String(cString: text.pointee.str)
    }
}

extension EffectFile {
    /// Each buffer that it fills before its entry point runs, and what with.
    package var passDescriptions: [(name: String, work: String)] {
        passes.map { pass in
            switch pass.work {
            case .function(let function, let scale):
                (pass.name, scale == 1 ? function : "\(function), at \(scale) of the size")
            case .blur(let picture, let sigma):
                (pass.name, "\(picture), blurred by \(sigma)")
            case .data(_, let sides):
                (pass.name, sides == nil ? "its own code" : "its own code, at a size of its own")
            }
        }
    }
}

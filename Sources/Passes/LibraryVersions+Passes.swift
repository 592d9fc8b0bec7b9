import CHalationGlslang
import HalationCore

extension LibraryVersions {
    package static var passes: List {
        [
            ("glslang", ShaderCompiler.glslangVersion),
            ("SPIRV-Tools", String(cString: spvSoftwareVersionString())),
        ]
    }
}

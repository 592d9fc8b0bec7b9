import CHalationGlslang
import HalationCore

extension LibraryVersions {
    package static var passes: List {
        [
            (
                "glslang",
                "\(GLSLANG_VERSION_MAJOR).\(GLSLANG_VERSION_MINOR).\(GLSLANG_VERSION_PATCH)"
            ),
            ("SPIRV-Tools", String(cString: spvSoftwareVersionString())),
        ]
    }
}

import CHalationASS
import CHalationCivetWeb
import CHalationGlslang
import CHalationJSON
import CHalationLibav
import CHalationSQLite
import CHalationVA
import Halation

/// What `halation --version` prints.
enum Version {
    static let number = "1.0.0"

    static var text: String {
        func named(_ text: UnsafePointer<CChar>?) -> String {
            text.map(String.init(cString:)) ?? ""
        }
        // libass writes its digits in hexadecimal.
        let ass = Int(ass_library_version())
        let assParts = [ass >> 28, ass >> 20 & 0xFF, ass >> 12 & 0xFF].map { String($0, radix: 16) }
        let libraries = [
            ["FFmpeg", "\(named(av_version_info())) (\(named(avcodec_license())))"],
            ["libass", assParts.joined(separator: ".")],
            [
                "glslang",
                "\(GLSLANG_VERSION_MAJOR).\(GLSLANG_VERSION_MINOR).\(GLSLANG_VERSION_PATCH)",
            ],
            ["SPIRV-Tools", named(spvSoftwareVersionString())],
            ["VA-API", VA_VERSION_S], ["SQLite", named(sqlite3_libversion())],
            ["CivetWeb", named(mg_version())], ["json-c", named(json_c_version())],
        ]
        return "halation \(number)\n\(Table(libraries, indent: 2).text)"
    }
}

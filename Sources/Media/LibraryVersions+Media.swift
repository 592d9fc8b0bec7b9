import CHalationASS
import CHalationLibav
import CHalationVA
import HalationCore

extension LibraryVersions {
    package static var media: List {
        // libass writes its digits in hexadecimal.
        let ass = Int(ass_library_version())
        let assParts = [ass >> 28, ass >> 20 & 0xFF, ass >> 12 & 0xFF].map { String($0, radix: 16) }
        let licence = String(cString: avcodec_license())
        return [
            ("FFmpeg", "\(String(cString: av_version_info())) (\(licence))"),
            ("libass", assParts.joined(separator: ".")), ("VA-API", VA_VERSION_S),
        ]
    }
}

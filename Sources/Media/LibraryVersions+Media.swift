import CHalationLibav
import CHalationVA
import HalationCore

extension LibraryVersions {
    package static var media: List {
        let licence = String(cString: avcodec_license())
        return [
            ("FFmpeg", "\(String(cString: av_version_info())) (\(licence))"),
            ("VA-API", VA_VERSION_S),
        ]
    }
}

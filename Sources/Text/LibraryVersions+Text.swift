import CHalationASS
import HalationCore

extension LibraryVersions {
    package static var text: List {
        // libass writes its digits in hexadecimal.
        let version = Int(ass_library_version())
        let parts = [version >> 28, version >> 20 & 0xFF, version >> 12 & 0xFF]
        return [("libass", parts.map { String($0, radix: 16) }.joined(separator: "."))]
    }
}

import CHalationJSON
import HalationCore

extension LibraryVersions {
    package static var json: List { [("json-c", String(cString: json_c_version()))] }
}

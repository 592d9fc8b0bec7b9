import CHalationCivetWeb
import Halation

extension LibraryVersions {
    package static var studio: List { [("CivetWeb", String(cString: mg_version()))] }
}

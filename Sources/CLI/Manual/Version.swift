import HalationProjects
import HalationStudio

/// What `halation --version` prints.
enum Version {
    static let number = "1.1.0"

    static var text: String {
        let libraries = [
            LibraryVersions.media, LibraryVersions.text, LibraryVersions.passes,
            LibraryVersions.json,
            LibraryVersions.projects, LibraryVersions.studio,
        ].joined()
        return "halation \(number)\n" + Table(libraries.map { [$0, $1] }, indent: 2).text
    }
}

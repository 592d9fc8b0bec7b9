import FoundationEssentials
import HalationCore

/// A text in a timeline that may be a file's path.
package struct FileReference: Hashable, Sendable {
    package enum Role: Sendable {
        case source, inputLut, effect, font
        /// A word that an effect's parameter is set to, which may be an image's path.
        case parameter
    }

    package let text: String
    package let role: Role
    /// The folder that it counts from.
    package let folder: URL
    /// Set where the timeline holds a URL, and not a text.
    var stated: URL?

    /// The file that its text names as it stands, whether or not there is one.
    package var url: URL { stated ?? URL(path: text, in: folder) }

    /// The file that it leads to. Nil means that it is only a name, such as that of a built-in
    /// effect, an installed font or a colour.
    package var file: URL? {
        if stated != nil || text.hasPrefix("/") { return url }
        let endings = role == .effect ? URL.effectExtensions : []
        let names = [text].filter { $0.contains(".") } + endings.map { "\(text).\($0)" }
        return names.map { URL(path: $0, in: folder) }.first(where: \.exists)
    }
}

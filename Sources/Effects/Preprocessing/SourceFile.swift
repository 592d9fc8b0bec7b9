import FoundationEssentials
import HalationCore

/// The text of one file of an effect.
struct SourceFile: Hashable, Sendable {
    let text: String
    /// What errors call it.
    let name: String
    /// Without one, it can include only what is built in.
    var url: URL?

    var lexed: Lexer { Lexer(text, file: name) }
}

extension SourceFile {
    init(at url: URL, limit: Int = Limits.shaderBytes) throws {
        self.init(text: try InputFile.text(at: url, limit: limit), name: url.displayPath, url: url)
    }
}

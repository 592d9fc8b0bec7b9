import HalationCore

/// GLSL that may be pieced together from several files, and where each of its lines came from.
package struct SourceText: Hashable, Sendable {
    package struct Origin: Hashable, Sendable {
        package var file: String
        /// Nil in code that the engine has added to the file.
        var line: Int?
    }

    /// Each of its lines ends in a plain line feed.
    private(set) var text = ""
    private(set) var origins: [Origin] = []

    init() {}

    /// Lines of a file that count from `firstLine`, or the engine's own if that is nil.
    init(_ text: String, file: String, firstLine: Int? = 1) {
        let lines = text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
        self.text = lines.joined(separator: "\n") + "\n"
        origins = lines.indices.map { index in
            Origin(file: file, line: firstLine.map { $0 + index })
        }
    }

    static func += (left: inout SourceText, right: SourceText) {
        left.text += right.text
        left.origins += right.origins
    }

    /// The same lines, made of other tokens.
    func rewritten(as tokens: [Token]) -> SourceText {
        var source = self
        source.text = tokens.map(\.text).joined()
        return source
    }
}

/// An error in an effect's code, which has yet to be given its place.
package func invalidShader(_ message: String) -> HalationError {
    HalationError(.invalidShader, message)
}

extension HalationError {
    /// The error, placed in the file that a line of some source came from.
    package func located(
        atLine line: Int?, among origins: [SourceText.Origin], of file: String
    ) -> Self {
        guard let line, origins.indices.contains(line - 1) else { return located(file: file) }
        return located(file: origins[line - 1].file, place: origins[line - 1].line.map(String.init))
    }
}

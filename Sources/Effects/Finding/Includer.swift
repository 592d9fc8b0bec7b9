import FoundationEssentials
import HalationCore

/// Puts the text of each included file in the place of its `#include`, the first time only.
struct Includer {
    /// Finds the file that a path names, from the folder of the one that includes it.
    typealias Search = (_ path: String, _ folder: URL) throws -> URL

    private(set) var source = SourceText()
    /// The included files that are not built in.
    private(set) var files: [URL] = []

    private let search: Search?
    private var seen: Set<String> = []
    /// The files that are being read, outermost first.
    private var open: [(identity: String, name: String)] = []

    private static let fileLimit = 128

    /// Without a `url`, the text can include only what is built in.
    init(_ text: String, name: String, url: URL? = nil, search: Search? = nil) throws {
        self.search = search
        try add(text, name: name, url: url)
    }

    private mutating func add(_ text: String, name: String, url: URL?) throws {
        let identity = url?.resolvingSymlinksInPath().path ?? name
        if let start = open.firstIndex(where: { $0.identity == identity }) {
            let circle = (open[start...].map(\.name) + [name]).joined(separator: " includes ")
            throw invalidShader("the includes form a cycle: \(circle)")
        }
        guard seen.insert(identity).inserted else { return }
        guard seen.count <= Self.fileLimit else {
            throw HalationError(.limitExceeded, "an effect has at most \(Self.fileLimit) files")
        }
        if let url, !open.isEmpty { files.append(url) }
        open.append((identity, name))
        // Code that is copied from a web page may have spaces that do not break.
        try splice(text.replacing("\u{A0}", with: " "), name: name, url: url)
        open.removeLast()
    }

    private mutating func splice(_ text: String, name: String, url: URL?) throws {
        guard text.utf8.firstRange(of: "include".utf8) != nil else {
            return try append(SourceText(text, file: name))
        }
        var (pending, firstLine) = ([String](), 1)
        let lines = Token.split(text).split(omittingEmptySubsequences: false) { $0.text == "\n" }
        for line in lines {
            let code = line.filter(\.isCode)
            guard code.count >= 2, code[0].text == "#", code[1].text == "include" else {
                pending.append(line.map(\.text).joined())
                continue
            }
            pending.append(line.map(\.blanked).joined())
            let before = SourceText(
                pending.joined(separator: "\n"), file: name, firstLine: firstLine)
            (pending, firstLine) = ([], firstLine + before.origins.count)
            try append(before)
            try locating(file: name, place: "\(code[0].line)") {
                try include(code.dropFirst(2).map(\.text).joined(), from: url)
            }
        }
        try append(SourceText(pending.joined(separator: "\n"), file: name, firstLine: firstLine))
    }

    private mutating func append(_ lines: SourceText) throws {
        source += lines
        // Each file's last line has been given a line feed.
        guard source.text.utf8.count <= Limits.shaderBytes + Self.fileLimit else {
            throw HalationError(
                .limitExceeded,
                "with all that it includes, the effect is over the limit of "
                    + "\(Limits.shaderBytes >> 20) MiB")
        }
    }

    private mutating func include(_ operand: String, from url: URL?) throws {
        let path = String(operand.dropFirst().dropLast())
        guard !path.isEmpty, ["\"\(path)\"", "<\(path)>"].contains(operand) else {
            throw invalidShader("write it as #include \"file.glsl\" or #include <noise.glsl>")
        }
        if operand.hasPrefix("\""), let url, let search {
            let found = try search(path, url.deletingLastPathComponent())
            guard found.exists || embeddedFiles["include/" + path] == nil else {
                throw invalidShader("for the standard library's, write #include <\(path)>")
            }
            let text = try naming { try InputFile.text(at: found, limit: Limits.shaderBytes) }
            return try add(text, name: found.displayPath, url: found)
        }
        let isBuiltIn = operand.hasPrefix("\"")
        try add(
            BuiltInShaders.included(isBuiltIn ? path : "include/" + path, typed: path),
            name: isBuiltIn ? path : operand, url: nil)
    }
}

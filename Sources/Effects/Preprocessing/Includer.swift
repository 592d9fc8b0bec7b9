import FoundationEssentials
import HalationCore

/// Finds the files that an effect includes, and lets each in only once.
final class Includer {
    /// Finds the file that a path names, from the folder of the one that includes it.
    typealias Search = (_ path: String, _ folder: URL) throws -> URL

    /// A path, as one file has it in an `#include`.
    struct Request: Hashable, Sendable {
        let path: String
        let folder: URL
    }

    /// What each search has found.
    private(set) var findings: [Request: SourceFile] = [:]
    /// All that has been read, the effect's own file first.
    private(set) var files: [SourceFile] = []

    private let search: Search?
    private var seen: Set<String> = []
    /// The files that are being read, outermost first.
    private var open: [(identity: String, name: String)] = []
    private var byteCount = 0

    init(search: Search? = nil) {
        self.search = search
    }

    /// What `read` makes of a file, or nothing if the file has been read before.
    func reading(
        _ file: SourceFile, _ read: () throws -> Preprocessor.Output
    ) throws -> Preprocessor.Output {
        let identity = file.url?.resolved.path ?? file.name
        if let start = open.firstIndex(where: { $0.identity == identity }) {
            let circle = (open[start...].map(\.name) + [file.name]).joined(separator: " includes ")
            throw invalidShader("the includes form a cycle: \(circle)")
        }
        guard seen.insert(identity).inserted else { return Preprocessor.Output() }
        files.append(file)
        byteCount += file.text.utf8.count
        open.append((identity, file.name))
        defer { open.removeLast() }
        try checkLimits(byteCount: byteCount)
        return try read()
    }

    /// Refuses a file that is too long, before any time is spent on it.
    func checkSize(adding file: SourceFile) throws {
        try checkLimits(byteCount: byteCount + file.text.utf8.count)
    }

    private func checkLimits(byteCount: Int) throws {
        let limits = [
            (files.count, Limits.shaderFiles, "\(Limits.shaderFiles) files"),
            (byteCount, Limits.shaderBytes, "\(Limits.shaderBytes >> 20) MiB"),
            (open.count, Limits.shaderNesting, "\(Limits.shaderNesting) levels of includes"),
        ]
        for (count, limit, words) in limits where count > limit {
            throw HalationError(
                .limitExceeded,
                "with all that it includes, the effect is over the limit of \(words)")
        }
    }

    /// The file that the operand of an `#include` names.
    func file(named operand: String, in parent: SourceFile) throws -> SourceFile {
        let path = String(operand.dropFirst().dropLast())
        guard !path.isEmpty, ["\"\(path)\"", "<\(path)>"].contains(operand) else {
            throw invalidShader("write it as #include \"file.glsl\" or #include <noise.glsl>")
        }
        let isQuoted = operand.hasPrefix("\"")
        guard isQuoted, let folder = parent.url?.deletingLastPathComponent(), let search else {
            return SourceFile(
                text: try BuiltInShaders.included(isQuoted ? path : "include/" + path, typed: path),
                name: isQuoted ? path : operand)
        }
        let request = Request(path: path, folder: folder)
        if let known = findings[request] { return known }
        let found = try search(path, folder)
        guard found.exists || embeddedFiles["include/" + path] == nil else {
            throw invalidShader("for the standard library's, write #include <\(path)>")
        }
        let file = try files.first { $0.url == found } ?? naming { try SourceFile(at: found) }
        findings[request] = file
        return file
    }
}

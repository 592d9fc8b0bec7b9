import FoundationEssentials
import HalationCache
import HalationCore

/// An effect or a transition that has been found and read.
package struct EffectDefinition: Sendable {
    package let file: EffectFile
    /// A `.cube` file's table, for which `file` is the engine's own shader.
    package var table: LookupTable?
    /// The file that it came from, or nil if it is built in.
    package var url: URL?
    package var warnings: [HalationError] = []

    /// A hash of all that decides its pixels, apart from its parameters' numbers.
    package var digest: Digest { Digest("\(file.digest)", table.map { "\($0.digest)" } ?? "") }
}

/// Finds effects by name: in each of its folders, and then among the built-in ones, so that a
/// new built-in effect never changes an old film. It reads each file once.
package final class EffectLibrary {
    private let folders: [URL]
    private let confinement: Confinement
    private var known: [String: EffectDefinition] = [:]

    /// Paths count from the first of `folders`.
    package init(folders: [URL], confinement: Confinement = Confinement(to: nil)) {
        self.folders = folders
        self.confinement = confinement
    }

    /// Everything that has been asked for so far.
    package var definitions: [EffectDefinition] { Array(known.values) }

    /// The names of the shaders in the folders and of the built-in ones.
    package var names: [String] {
        let files = folders.filter(confinement.allows).flatMap {
            (try? FileManager.default.contentsOfDirectory(atPath: $0.path)) ?? []
        }
        let own = files.filter { $0.hasSuffix(".glsl") }.map { String($0.dropLast(5)) }
        return Set(own + BuiltInShaders.names).sorted()
    }

    package func definition(named name: String) throws -> EffectDefinition {
        let definition = try known[name] ?? find(name)
        known[name] = definition
        return definition
    }

    private func find(_ name: String) throws -> EffectDefinition {
        let isPath = name.contains("/") || name.contains(".")
        let candidates = folders.flatMap { folder in
            ((isPath ? [name] : []) + [name + ".glsl", name + ".cube"]).map {
                URL(path: $0, in: folder)
            }
        }
        let found = candidates.first { confinement.allows($0) && $0.exists }
        if let url = found ?? (isPath ? candidates.first : nil) {
            try confinement.check(url)
            return try Self.read(url)
        }
        guard let file = try BuiltInShaders.effect(named: name.lowercased()) else {
            let hint = name.suggestion(among: names)
            throw HalationError(
                .unknownEffect,
                "no effect is named \(name.quoted)."
                    + (hint.isEmpty ? " `halation effects` lists them." : hint))
        }
        return EffectDefinition(file: file)
    }

    private static func read(_ url: URL) throws -> EffectDefinition {
        let name = url.displayPath
        guard url.pathExtension.lowercased() == "cube" else {
            let text = try InputFile.text(at: url, limit: Limits.shaderBytes)
            return EffectDefinition(file: try EffectFile(text: text, name: name), url: url)
        }
        let text = try InputFile.text(at: url, limit: CubeFile.byteLimit)
        let cube = try locating(file: name) { try CubeFile(text) }
        return EffectDefinition(
            file: try BuiltInShaders.core("lut"), table: cube.table, url: url,
            warnings: cube.warnings.map { $0.located(file: name) })
    }
}

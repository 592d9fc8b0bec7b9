import FoundationEssentials
import HalationCore

/// Finds effects by name: in each of its folders, and then among the built-in ones, so that a
/// new built-in effect never changes an old film. It reads each file once.
package final class EffectLibrary {
    private let folders: [URL]
    private let confinement: Confinement
    private let store: EffectStore
    private var known: [String: EffectDefinition] = [:]
    private var images: [URL: EffectImage] = [:]
    private var missingImages: Set<HalationError> = []
    /// Those of nested films that lie in other folders.
    private var others: [URL: EffectLibrary] = [:]

    /// Paths count from the first of `folders`.
    package init(
        folders: [URL], confinement: Confinement = Confinement(to: nil),
        store: EffectStore = EffectStore()
    ) {
        self.folders = folders
        self.confinement = confinement
        self.store = store
    }

    /// The library of a timeline in another folder. What that finds counts as found here too.
    package func moved(to folder: URL) -> EffectLibrary {
        guard folder.path != folders.first?.path else { return self }
        let other =
            others[folder]
            ?? EffectLibrary(
                folders: [folder] + folders.dropFirst(), confinement: confinement, store: store)
        others[folder] = other
        return other
    }

    private var all: [EffectLibrary] { [self] + others.values.flatMap(\.all) }

    /// Everything that has been asked for so far.
    package var definitions: [EffectDefinition] { all.flatMap(\.known.values) }

    /// The files that have been read so far.
    package var inputs: [URL] {
        definitions.compactMap(\.url) + definitions.flatMap(\.includes)
            + all.flatMap(\.images.keys)
    }

    package var warnings: [HalationError] {
        Set(definitions.flatMap(\.warnings) + all.flatMap(\.missingImages))
            .sorted { $0.description < $1.description }
    }

    /// The names of the shaders in the folders and of the built-in ones.
    package var names: [String] {
        let files = folders.filter(confinement.allows).flatMap {
            (try? FileManager.default.contentsOfDirectory(atPath: $0.path)) ?? []
        }
        let own = URL.shaderExtensions.flatMap { ending in
            files.filter { $0.hasSuffix("." + ending) }.map {
                String($0.dropLast(ending.count + 1))
            }
        }
        return Set(own + BuiltInShaders.names).sorted()
    }

    package func definition(named name: String) throws -> EffectDefinition {
        let definition = try known[name] ?? find(name)
        known[name] = definition
        return definition
    }

    /// The picture for an image parameter: that at `path`, or else its default if it has one.
    package func image(
        for parameter: EffectParameter, of definition: EffectDefinition, at path: String?
    ) throws -> EffectImage? {
        let folder = path == nil ? definition.url?.deletingLastPathComponent() : folders.first
        guard let folder, let path = path ?? parameter.image?.path, !path.isEmpty else {
            let message = "no image is given for \(parameter.name), so it reads as clear"
            missingImages.insert(HalationError(.missingImage, message, file: definition.file.name))
            return nil
        }
        let url = try search([path], from: folder)
        let image = try images[url] ?? naming { try store.image(at: url) }
        images[url] = image
        return image
    }

    private func find(_ name: String) throws -> EffectDefinition {
        let spellings = URL.effectExtensions.map { "\(name).\($0)" }
        if name.contains("/") || name.contains(".") {
            return try read(search([name] + spellings, from: folders.first ?? .currentDirectory()))
        }
        if let url = firstFile(named: spellings, in: folders) { return try read(url) }
        guard let file = try BuiltInShaders.effect(named: name) else {
            let hint = name.suggestion(among: names + BuiltInShaders.aliases)
            throw HalationError(
                .unknownEffect,
                "no effect is named \(name.quoted)."
                    + (hint.isEmpty ? " `halation effects` lists them." : hint))
        }
        return EffectDefinition(file: file)
    }

    private func firstFile(named paths: [String], in folders: [URL]) -> URL? {
        folders.flatMap { folder in paths.map { URL(path: $0, in: folder) } }
            .first { confinement.allows($0) && $0.exists }
    }

    /// The first of `paths` that is in `folder`, or else in the effect folders. If none is, it is
    /// the place where the first should be, and reading that tells what is wrong.
    private func search(_ paths: [String], from folder: URL) throws -> URL {
        let url =
            firstFile(named: paths, in: [folder] + folders.dropFirst())
            ?? URL(path: paths[0], in: folder)
        try confinement.check(url)
        return url
    }

    private func read(_ url: URL) throws -> EffectDefinition {
        guard url.pathExtension.lowercased() != "cube" else {
            let (table, warnings) = try store.table(at: url)
            return EffectDefinition(
                file: try BuiltInShaders.core("lut"), table: table, url: url, warnings: warnings)
        }
        let main = try expand(url)
        // ISF keeps a vertex shader beside its fragment shader.
        let beside = url.deletingPathExtension().appendingPathExtension("vs")
        let hasVertex = url.pathExtension != "glsl" && confinement.allows(beside) && beside.exists
        let vertex = hasVertex ? try expand(beside) : nil
        return EffectDefinition(
            file: try store.file(main.source, vertex: vertex?.source, name: url.displayPath),
            url: url, includes: main.files + (vertex.map { [beside] + $0.files } ?? []))
    }

    private func expand(_ url: URL) throws -> Includer {
        let text = try InputFile.text(at: url, limit: Limits.shaderBytes)
        return try locating(file: url.displayPath) {
            try Includer(text, name: url.displayPath, url: url) { try self.search([$0], from: $1) }
        }
    }
}

import FoundationEssentials
import HalationCore

/// Finds effects by name: in each of its folders, and then among the built-in ones, so that a
/// new built-in effect never changes an old film. It reads each file once.
package final class EffectLibrary {
    private let folders: [URL]
    private let confinement: Confinement
    private let store: EffectStore
    /// By each name's bytes: strings that Swift takes for equal can name two files.
    private var known: [[UInt8]: EffectDefinition] = [:]
    private var images: [URL: EffectImage] = [:]
    /// What the videos hold that parameters have named.
    package private(set) var videos: [URL: SourceInfo] = [:]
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
        let files = folders.filter(confinement.allows).flatMap { $0.entries ?? [] }
        let own = URL.shaderExtensions.flatMap { ending in
            files.filter { $0.hasSuffix("." + ending) }.map {
                String($0.dropLast(ending.count + 1))
            }
        }
        return Set(own + BuiltInShaders.names).sorted()
    }

    package func definition(named name: String) throws -> EffectDefinition {
        let definition = try known[Array(name.utf8)] ?? find(name)
        known[Array(name.utf8)] = definition
        return definition
    }

    /// The file at an image parameter's `path`, if it is a video.
    package func video(at path: String) throws -> URL? {
        let url = try search([path], from: folders.first ?? .currentDirectory())
        let info = try naming { try store.probe(url) }
        guard info.video?.fps != nil else { return nil }
        videos[url] = info
        return url
    }

    /// The still for an image parameter: that at `path`, or else its default if it has one.
    package func image(
        for parameter: EffectParameter, of definition: EffectDefinition, at path: String?
    ) throws -> EffectImage? {
        let folder = path == nil ? definition.url?.deletingLastPathComponent() : folders.first
        var (path, cause) = (path, "no image is given for \(parameter.name)")
        if path == nil, let image = parameter.image, case .file(let own) = image.content {
            path = own
            if image.mayBeAbsent, !own.isEmpty, folder?.appending(path: own).exists != true {
                (path, cause) = ("", "\(cause), and \(own.quoted) is not beside this file")
            }
        }
        guard let path else { return nil }
        guard let folder, !path.isEmpty else {
            let message = "\(cause), so it reads as clear"
            missingImages.insert(HalationError(.missingImage, message, file: definition.file.name))
            return nil
        }
        let url = try search([path], from: folder)
        let image = try images[url] ?? naming { try store.image(at: url) }
        images[url] = image
        return image
    }

    /// All that is wrong with a user's shader, short of compiling it, and the file if it can be
    /// compiled all the same.
    package func draft(named name: String) throws -> (file: EffectFile?, faults: [ShaderFault]) {
        guard let url = try url(named: name), LookupTable.Format(url) == nil else {
            return (nil, [])
        }
        do {
            let file = try EffectFile(
                tolerating: SourceFile(at: url, limit: Limits.hookBytes),
                vertex: vertex(beside: url),
                includer: Includer(search: include))
            return (file, file.faults)
        } catch let fault as ShaderFault {
            return (nil, [fault])
        }
    }

    /// The file that a name stands for, or nil if that can only be a built-in effect.
    private func url(named name: String) throws -> URL? {
        let spellings = URL.effectExtensions.map { "\(name).\($0)" }
        guard name.contains("/") || name.contains(".") else {
            return firstFile(named: spellings, in: folders)
        }
        return try search([name] + spellings, from: folders.first ?? .currentDirectory())
    }

    private func find(_ name: String) throws -> EffectDefinition {
        if let url = try url(named: name) { return try read(url) }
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

    private func include(_ path: String, from folder: URL) throws -> URL {
        try search([path], from: folder)
    }

    private func read(_ url: URL) throws -> EffectDefinition {
        if let format = LookupTable.Format(url) {
            let (table, warnings) = try store.table(at: url, format: format)
            return EffectDefinition(
                file: try BuiltInShaders.core("lut"), table: table, url: url, warnings: warnings)
        }
        let (file, includes) = try store.file(
            SourceFile(at: url, limit: Limits.hookBytes), vertex: vertex(beside: url),
            search: include)
        return EffectDefinition(
            file: file, url: url, includes: includes, inspection: store.inspection.current)
    }

    /// ISF keeps a vertex shader beside its fragment shader.
    private func vertex(beside url: URL) throws -> SourceFile? {
        let beside = url.deletingPathExtension().appendingPathExtension("vs")
        guard url.pathExtension != "glsl", confinement.allows(beside), beside.exists else {
            return nil
        }
        return try SourceFile(at: beside)
    }
}

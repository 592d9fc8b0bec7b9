import FoundationEssentials
import Halation
import HalationJSON
import HalationProjects

extension Studio {
    /// The built-in effects and the user's own.
    func sharedEffects() async throws -> [JSON] {
        var list: [JSON] = []
        for name in try await engine.effectNames(in: library.folder) {
            await list.append(entry(name, file: try? ownFile(named: name), reading: []))
        }
        return list
    }

    /// The shaders and LUTs among a project's media.
    func importedEffects(of id: Project.ID) async throws -> [JSON] {
        let files = try await library.readableFiles(of: id)
        var list: [JSON] = []
        for item in try await library.media(of: id) where item.kind == .effect {
            await list.append(entry(source(of: item) ?? "", file: item.url, reading: files))
        }
        return list
    }

    /// A file that cannot be read is listed by name, so that it can be mended.
    private func entry(_ name: String, file: URL?, reading files: [URL]) async -> JSON {
        let info = try? await engine.effect(named: name, in: library.folder, confinedTo: files)
        return info.map { $0.json + JSON(["example": example(of: $0)]) }
            ?? JSON([
                "name": name, "kind": "broken", "summary": "", "file": file?.path.json ?? .null,
                "parameters": [JSON](),
            ])
    }

    func source(ofEffect name: String) async throws -> Response {
        let own = try ownFile(named: name)
        if own.exists {
            return try Response(text: InputFile.text(at: own, limit: Limits.shaderBytes))
        }
        let info = try await engine.effect(named: name, in: library.folder, confinedTo: [])
        return try info.source().map { Response(text: $0) } ?? .notFound
    }

    /// The settings that a file suggests. Many effects change nothing at their defaults.
    private func example(of effect: EffectInfo) -> JSON? {
        let mark = "// For example: "
        let line = try? effect.source()?.split(whereSeparator: \.isNewline).first {
            $0.hasPrefix(mark)
        }
        return line.flatMap { try? Effect(parsing: "example:\($0.dropFirst(mark.count))") }?.params
            .json
    }

    /// A shader that does not compile is an answer here, and not a refusal.
    func checkDraft(_ request: Request) async throws -> Response {
        let text = try await request.text(limit: Limits.shaderBytes)
        do {
            return try await Response(JSON(["effect": compile(text)]))
        } catch let error as HalationError {
            return Response(JSON(["error": error]))
        }
    }

    func saveEffect(_ request: Request, as name: String) async throws -> Response {
        let (file, replaces) = (try ownFile(named: name), try request.value("replace", or: false))
        let text = try await request.text(limit: Limits.shaderBytes)
        _ = try await compile(text)
        if !replaces, try await engine.effectNames(in: library.folder).contains(name) {
            throw HalationError(.outputExists, "there is already an effect named \(name.quoted)")
        }
        try await onDedicatedThread("effect") { [folders] _ in
            try FileManager.default.createDirectory(
                at: folders.effects, withIntermediateDirectories: true)
            try Data(text.utf8).write(to: file.resolvingSymlinksInPath(), options: .atomic)
        }
        return try await Response(engine.effect(named: name, in: library.folder, confinedTo: []))
    }

    /// Compiles a shader as a draft, which a preview can then use by the name that this gives.
    private func compile(_ text: String) async throws -> EffectInfo {
        let url = try scratch.addDraft(text)
        do {
            let info = try await engine.effect(
                named: url.path, in: library.folder, confinedTo: [url])
            let clip = Clip(color: .black)
            var timeline = Timeline(clips: [clip, clip])
            timeline.folder = library.folder
            if info.kind == .transition {
                timeline.clips[1].transition = Transition(url.path)
            } else {
                timeline.clips[1].effects = [Effect(url.path)]
            }
            _ = try await engine.build(timeline, confinedTo: [url])
            return info
        } catch let error as HalationError {
            // The draft's name means nothing to the user, and a line is a line of their own text.
            let isOwn = error.file == url.displayPath
            let message = isOwn || error.file == nil ? error.message : error.description
            throw HalationError(error.code, message, place: isOwn ? error.place : nil)
        }
    }

    private func ownFile(named name: String) throws -> URL {
        let isAllowed = { (letter: Character) in
            letter.isLetter || letter.isNumber || "-_ ".contains(letter)
        }
        guard (1...200).contains(name.utf8.count), name.allSatisfy(isAllowed) else {
            throw HalationError(
                .invalidValue, "\(name.quoted) cannot name an effect. Use letters, digits, - and _."
            )
        }
        return URL(path: "\(name).glsl", in: folders.effects)
    }
}

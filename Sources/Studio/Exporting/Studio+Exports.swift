import FoundationEssentials
import Halation
import HalationCache
import HalationJSON
import HalationProjects

extension Studio {
    /// The status of some exports. The film is built at most once, to tell which are out of date.
    func describe(_ presets: [ExportPreset], of id: Project.ID) async throws -> [JSON] {
        _ = try await summary(id)
        var (list, current) = ([JSON](), String?.none)
        for preset in presets {
            let json = await exports.json(.init(project: id, preset: preset)) {
                if current == nil { current = try? await fingerprint(of: library.project(id)) }
                return current
            }
            list.append(json)
        }
        return list
    }

    /// A hash of a project's timeline, and of the state of each file that it reads.
    private func fingerprint(of project: Project) async throws -> String {
        let inputs = try await build(project.timeline, of: project.id).inputs
        let states = inputs.map { "\($0.path) \(FileStamp($0)?.description ?? "")" }.sorted()
        return Digest(list: [project.title, project.timeline.json()] + states).description
    }

    /// Starts some exports. A body may hold a timeline for any of them, under its preset's name.
    func startExports(
        _ presets: [ExportPreset], of id: Project.ID, _ request: Request
    ) async throws -> [JSON] {
        let project = try await liveProject(id)
        let options = try ExportOptions(request)
        let text = try await request.text(limit: Limits.timelineBytes)
        let members = try text.isEmpty ? [] : JSONReader(json: JSON(parsing: text)).members()
        let reframed = try members.map {
            try (ExportPreset(named: $0.key), Timeline($0.value.json, folder: library.folder))
        }
        let keys = ExportPreset.allCases.filter(presets.contains).map {
            ExportJobs.Key(project: id, preset: $0)
        }
        exports.start(keys) { [self] keys in
            var renditions: [Rendition] = []
            for key in keys {
                let own = reframed.first { $0.0 == key.preset }?.1
                try await renditions.append(rendition(key, of: project, as: own, options: options))
            }
            return try await .init(renditions: renditions, fingerprint: fingerprint(of: project))
        }
        return try await describe(presets, of: id)
    }

    /// What an export writes. A `reframed` timeline stands in for the project's own.
    func rendition(
        _ key: ExportJobs.Key, of project: Project, as reframed: Timeline? = nil,
        options: ExportOptions
    ) async throws -> Rendition {
        var timeline = reframed ?? project.timeline
        if reframed == nil { key.preset.fill(&timeline) }
        timeline.title = timeline.title ?? project.title
        timeline.output.color = key.preset.color ?? timeline.output.color
        let film = try await build(timeline, of: project.id, size: key.preset.size)
        return Rendition(
            film, to: exports.file(key), settings: options.settings(for: key.preset, of: film))
    }

    /// Measures the sound of the timeline in a request, as an export of it would.
    func loudness(_ request: Request, of id: Project.ID) async throws -> Response {
        let film = try await build(timeline(in: request), of: id)
        var settings = ExportSettings()
        (settings.encoding.container, settings.replaces) = (.wav, true)
        let report = try await engine.export(
            film, to: URL(filePath: "/dev/null"), settings: settings)
        return Response(
            JSON([
                "loudness": report.loudness?.json ?? .null,
                "truePeak": report.truePeak?.json ?? .null,
            ]))
    }

    func download(_ key: ExportJobs.Key) async throws -> Response {
        let (file, stem) = try await finished(key)
        // RFC 8187 lets every byte be escaped.
        let name = "\(stem).\(file.pathExtension)".utf8.map {
            "%" + String($0, radix: 16).padded(toLength: 2, onLeftWith: "0")
        }
        let opened = try InputFile(file)
        return Response(
            .file(opened, 0..<opened.byteCount), type: "application/octet-stream",
            headers: ["Content-Disposition": "attachment; filename*=UTF-8''\(name.joined())"])
    }

    /// Copies an export among the user's videos, under a name that no file there has.
    func saveToVideos(_ key: ExportJobs.Key) async throws -> Response {
        let (file, stem) = try await finished(key)
        let saved = try await onDedicatedThread("save") { [videos = folders.videos] _ in
            try FileManager.default.createDirectory(at: videos, withIntermediateDirectories: true)
            let draft = videos.appending(path: ".\(UUID()).part")
            defer { try? FileManager.default.removeItem(at: draft) }
            try FileManager.default.copyItem(at: file, to: draft)
            var (target, number) = (videos, 1)
            while target.exists {
                let suffix = number > 1 ? " (\(number))" : ""
                target = URL(path: "\(stem)\(suffix).\(file.pathExtension)", in: videos)
                number += 1
            }
            try FileManager.default.moveItem(at: draft, to: target)
            return target
        }
        return Response(JSON(["path": saved.path]))
    }

    /// An export's file, and what to call a copy of it.
    private func finished(_ key: ExportJobs.Key) async throws -> (file: URL, stem: String) {
        let (project, file) = (try await summary(key.project), exports.file(key))
        guard file.exists else {
            throw HalationError(.notFound, "there is no \(key.preset.title) export yet")
        }
        // Fifty scalars fit in a file's name, and these signs are those that FAT cannot hold.
        let plain = project.title.unicodeScalars.prefix(50).map {
            $0 < " " || #"/\:*?"<>|"#.unicodeScalars.contains($0) ? "-" : String($0)
        }
        return (file, "\(plain.joined().trimmingPrefix { $0 == "." }) \(key.preset.title)".trimmed)
    }
}

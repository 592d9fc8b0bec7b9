import FoundationEssentials
import Halation
import HalationProjects

extension Studio {
    func listExports(of id: Project.ID) async throws -> Response {
        let id = try await summary(id).id
        return Response(ExportPreset.allCases.map { exports.json(.init(project: id, preset: $0)) })
    }

    func startExport(_ preset: ExportPreset, of id: Project.ID) async throws -> Response {
        let project = try await library.project(summary(id).id)
        exports.start(.init(project: project.id, preset: preset)) { [self] in
            var timeline = project.timeline
            timeline.title = timeline.title ?? project.title
            preset.adapt(&timeline)
            return try await build(timeline, of: id, size: preset.size)
        }
        return try await listExports(of: id)
    }

    /// Cancels an export that runs, and otherwise removes its file.
    func dropExport(_ preset: ExportPreset, of id: Project.ID) async throws -> Response {
        let key = try await ExportJobs.Key(project: summary(id).id, preset: preset)
        if await !exports.cancel(key) { await exports.remove(key) }
        return try await listExports(of: id)
    }

    func download(_ preset: ExportPreset, of id: Project.ID) async throws -> Response {
        let (file, stem) = try await finished(preset, of: id)
        // RFC 8187 lets every byte be escaped.
        let name = "\(stem).\(preset.fileExtension)".utf8.map {
            "%" + String($0, radix: 16).padded(toLength: 2, onLeftWith: "0")
        }
        return try Response(
            .file(InputFile(file)), type: "application/octet-stream",
            headers: ["Content-Disposition": "attachment; filename*=UTF-8''\(name.joined())"])
    }

    /// Copies an export among the user's videos, under a name that no file there has.
    func saveToVideos(_ preset: ExportPreset, of id: Project.ID) async throws -> Response {
        let (file, stem) = try await finished(preset, of: id)
        let saved = try await onDedicatedThread("save") { [videos = folders.videos] _ in
            try FileManager.default.createDirectory(at: videos, withIntermediateDirectories: true)
            let draft = videos.appending(path: ".\(UUID()).part")
            defer { try? FileManager.default.removeItem(at: draft) }
            try FileManager.default.copyItem(at: file, to: draft)
            var (target, number) = (videos, 1)
            while target.exists {
                let suffix = number > 1 ? " (\(number))" : ""
                target = URL(path: "\(stem)\(suffix).\(preset.fileExtension)", in: videos)
                number += 1
            }
            try FileManager.default.moveItem(at: draft, to: target)
            return target
        }
        return Response(JSON(["path": saved.path]))
    }

    /// An export's file, and what to call a copy of it.
    private func finished(
        _ preset: ExportPreset, of id: Project.ID
    ) async throws -> (file: URL, stem: String) {
        let project = try await summary(id)
        let file = exports.file(.init(project: project.id, preset: preset))
        guard file.exists else {
            throw HalationError(.notFound, "there is no \(preset.title) export yet")
        }
        // Fifty scalars fit in a file's name, and these signs are those that FAT cannot hold.
        let plain = project.title.unicodeScalars.prefix(50).map {
            $0 < " " || #"/\:*?"<>|"#.unicodeScalars.contains($0) ? "-" : String($0)
        }
        return (file, "\(plain.joined().trimmingPrefix { $0 == "." }) \(preset.title)".trimmed)
    }
}

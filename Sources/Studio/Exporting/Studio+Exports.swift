import FoundationEssentials
import Halation
import HalationJSON
import HalationProjects

extension Studio {
    func startExport(_ key: ExportJobs.Key) async throws -> Response {
        let project = try await library.project(key.project)
        exports.start(key) { [self] in
            var timeline = project.timeline
            timeline.title = timeline.title ?? project.title
            key.preset.adapt(&timeline)
            return try await build(timeline, of: key.project, size: key.preset.size)
        }
        return Response(exports.json(key))
    }

    func download(_ key: ExportJobs.Key) async throws -> Response {
        let (file, stem) = try await finished(key)
        // RFC 8187 lets every byte be escaped.
        let name = "\(stem).\(file.pathExtension)".utf8.map {
            "%" + String($0, radix: 16).padded(toLength: 2, onLeftWith: "0")
        }
        return try Response(
            .file(InputFile(file)), type: "application/octet-stream",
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

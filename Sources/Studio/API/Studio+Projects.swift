import FoundationEssentials
import Halation
import HalationProjects

extension Studio {
    /// A project that is not deleted. Its timeline, which may be long, is not read.
    func summary(_ id: Project.ID) async throws -> ProjectSummary {
        guard let summary = try await library.projects().first(where: { $0.id == id }) else {
            throw HalationError(
                .unknownProject, "there is no such project. It may have been deleted.")
        }
        return summary
    }

    func open(_ id: Project.ID) async throws -> Response {
        try await whole(library.project(summary(id).id), media: library.media(of: id))
    }

    /// A project with its timeline, whose paths count from the library's folder.
    func whole(_ project: Project, media: [ProjectMedia]? = nil) throws -> Response {
        let timeline = try JSON(parsing: project.timeline.json(relativeTo: library.folder))
        return Response(project.json + JSON(["timeline": timeline, "media": media?.map(json)]))
    }

    func delete(_ id: Project.ID) async throws -> Response {
        let project = try await summary(id)
        try await library.delete(id)
        for preset in ExportPreset.allCases {
            await exports.remove(ExportJobs.Key(project: project.id, preset: preset))
        }
        return Response(project)
    }

    /// A timeline that does not build is saved all the same, since the next edit may mend it.
    func save(_ request: Request, to id: Project.ID) async throws -> Response {
        let (revision, timeline): (Int, _) = try await (
            request.value("revision"), timeline(in: request)
        )
        do {
            _ = try await build(timeline, of: id)
        } catch let error as HalationError where error.code != .forbiddenFile {}
        return try await Response(library.save(timeline, to: id, basedOn: revision))
    }

    func upload(_ request: Request, into id: Project.ID) async throws -> Response {
        let disk = try FileManager.default.attributesOfFileSystem(forPath: library.folder.path)
        let room = (disk[.systemFreeSize] as? UInt64).map(Int.init(clamping:)) ?? .max
        try request.checkLength(atMost: room, "the library's disk has only \(room >> 20) MiB free")
        let medium = try await library.importMedia(
            named: request.value("name"), into: id, appending: false, from: request.nextBytes)
        return Response(json(medium))
    }

    func removeMedia(_ medium: ProjectMedia.ID, from id: Project.ID) async throws -> Response {
        try await library.removeMedia(medium, from: id)
        return try await Response(library.media(of: id).map(json))
    }

    private func json(_ medium: ProjectMedia) -> JSON {
        JSON([
            "id": medium.id, "name": medium.name, "state": medium.state.name,
            "error": medium.failure,
            "source": medium.url.map { String($0.path.trimmingPrefix(library.folder.path + "/")) },
            "missing": medium.isMissing, "kind": medium.kind?.name,
            "duration": medium.duration?.seconds,
            "size": medium.size.map { [$0.width, $0.height] },
            "sound": medium.hasSound,
        ])
    }
}

extension ProjectSummary: JSONWritable {
    package var json: JSON {
        JSON([
            "id": id, "title": title, "created": created.timeIntervalSince1970,
            "modified": modified.timeIntervalSince1970, "revision": revision, "clips": clipCount,
        ])
    }
}

extension Project: JSONWritable {
    package var json: JSON { summary.json + JSON(["canUndo": canUndo, "canRedo": canRedo]) }
}

extension JSON {
    private var members: [Member] {
        if case .object(let members) = self { members } else { [] }
    }

    /// The members of two objects.
    static func + (left: JSON, right: JSON) -> JSON { .object(left.members + right.members) }

    subscript(key: String) -> JSON? { members.first { $0.key == key }?.value }
}

import FoundationEssentials
import Halation
import HalationJSON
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

    /// A project that is not deleted, with its timeline.
    func liveProject(_ id: Project.ID) async throws -> Project {
        try await library.project(summary(id).id)
    }

    func create(_ request: Request) async throws -> Project {
        guard try !request.value("sample", or: false) else {
            return try await createSample(request.value("title", or: "A day at the lake"))
        }
        let output = Output(size: try request.optionalValue("size"))
        return try await library.create(
            request.value("title"), timeline: Timeline(output: output, clips: []))
    }

    /// A project with its media and its timeline, whose paths count from the library's folder.
    func contents(of id: Project.ID) async throws -> Response {
        let project = try await library.jsonWithTimeline(of: id)
        return try await Response(project + JSON(["media": library.media(of: id).map(json)]))
    }

    func delete(_ id: Project.ID) async throws -> Project {
        try await library.delete(summary(id).id)
        await ahead.stop(id)
        for preset in ExportPreset.allCases {
            await exports.remove(ExportJobs.Key(project: id, preset: preset))
        }
        return try await library.project(id)
    }

    /// A timeline that does not build is saved all the same, since the next edit may mend it.
    func save(_ request: Request, to id: Project.ID) async throws -> Project {
        let revision: Int = try request.value("revision")
        let timeline = try await timeline(in: request)
        do {
            _ = try await build(timeline, of: id)
        } catch let error as HalationError where error.code != .forbiddenFile {}
        do {
            return try await library.save(timeline, to: id, basedOn: revision)
        } catch let error as HalationError where error.code == .staleEdit {
            // An edit is sent again if the answer to it was lost, and is then no conflict.
            let project = try await library.project(id)
            let texts = [timeline, project.timeline].map { $0.json(relativeTo: library.folder) }
            guard texts[0] == texts[1] else { throw error }
            return project
        }
    }

    /// The middle of a clip a third of the way in. A film that cannot be drawn has none.
    func thumbnail(_ request: Request, of id: Project.ID) async throws -> Response {
        let project = try await liveProject(id)
        let isLasting = try request.value("revision", or: -1) == project.revision
        do {
            let film = try await build(project.timeline, of: id)
            let clip = film.clipFrames[film.timeline.clips.count / 3]
            let jpeg = try await jpeg(
                of: film, frame: clip.lowerBound + clip.count / 2, size: .init(shorterSide: 360))
            return Response(jpeg: jpeg, headers: isLasting ? Response.lasting : [:])
        } catch {
            return Response(status: 204, text: "")
        }
    }

    func frame(_ number: String, _ request: Request, of id: Project.ID) async throws -> Response {
        let size = try request.value("size", or: Resolution(shorterSide: 720))
        let film = try await build(timeline(in: request), of: id)
        guard let frame = Int(number), (0..<film.frameCount).contains(frame) else {
            throw HalationError(
                .notFound, "the film has frames 0 to \(film.frameCount - 1), not \(number.quoted)")
        }
        return try await Response(jpeg: jpeg(of: film, frame: frame, size: size))
    }

    private func jpeg(of film: Composition, frame: Int, size: Resolution) async throws -> [UInt8] {
        let still = try await engine.draft(of: film, at: film.time(ofFrame: frame), size: size)
        return try await onDedicatedThread("jpeg") { _ in try still.jpeg() }
    }

    func preview(of id: Project.ID) async throws -> Response {
        _ = try await summary(id)
        let slot = try PreviewSlot(countedIn: previewCount)
        let session = Response.Body.webSocket { [self] socket in
            defer { withExtendedLifetime(slot) {} }
            var preview = PreviewSession(studio: self, project: id, socket: socket)
            await preview.run()
        }
        // This status is sent only to a request that did not ask for a WebSocket.
        return Response(status: 426, session, type: "text/plain")
    }
}

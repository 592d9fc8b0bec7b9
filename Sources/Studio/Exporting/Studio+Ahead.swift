import Halation
import HalationProjects

extension Studio {
    func renderAhead(_ request: Request, for id: Project.ID) async throws -> Response {
        let preset = try ExportPreset(named: request.value("preset"))
        guard preset.container == .mp4 else {
            throw HalationError(
                .invalidValue, "a \(preset.title) export has no segments to render ahead")
        }
        let project = try await liveProject(id)
        let key = ExportJobs.Key(project: id, preset: preset)
        let rendition = try await rendition(key, of: project, options: ExportOptions(request))
        let frame = try request.value("frame", or: 0)
        ahead.start(.init(key: key, revision: project.revision, rendition: rendition, frame: frame))
        return Response(ahead.json(for: project.summary))
    }

    func stopRenderingAhead(for id: Project.ID) async throws -> Response {
        await ahead.stop(id)
        return try await Response(ahead.json(for: summary(id)))
    }
}

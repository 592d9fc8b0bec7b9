import FoundationEssentials
import Halation
import HalationProjects

/// The editor's server: its page, and the API that docs/studio.md describes.
package final class Studio: Sendable {
    /// Where the studio writes, apart from the library.
    package struct Folders: Sendable {
        /// The user's own effects.
        let effects: URL
        /// Finished exports, until they are made again or their project is deleted.
        let exports: URL
        /// What one server leaves for the next.
        let state: URL
        /// Where the user keeps films.
        let videos: URL

        package init(effects: URL, exports: URL, state: URL, videos: URL) {
            (self.effects, self.exports, self.state, self.videos) = (
                effects, exports, state, videos
            )
        }
    }

    let engine: CompositionEngine
    let library: ProjectLibrary
    let folders: Folders
    let exports: ExportJobs
    let scratch: ScratchFolder
    let ahead: AheadJob
    let access = AccessControl()
    let previewCount = Guarded(0)

    package init(engine: CompositionEngine, library: ProjectLibrary, folders: Folders) throws {
        (self.engine, self.library, self.folders) = (engine, library, folders)
        ahead = AheadJob(engine: engine)
        exports = ExportJobs(engine: engine, ahead: ahead, folders: folders)
        scratch = try ScratchFolder()
    }

    /// Serves until the task is cancelled, and then clears up for the end of the process.
    ///
    /// With no `port` it tries the last server's, where that one's pages look for it. `ready` is
    /// given the studio's address, and one that leads there only once.
    package func run(port: Int?, ready: (_ address: String, _ ticket: String) -> Void) async throws
    {
        defer { scratch.remove() }
        let ports = port.map { [$0] } ?? [Handover.lastPort(in: folders.state) ?? 0, 0]
        let port = try WebServer.start(onFirstOf: ports) { [self] request in
            access.pass(request, to: answer)
        }
        access.takeOver(port: port, in: folders.state)
        ready(
            "http://127.0.0.1:\(port)/\(access.token)/", "http://127.0.0.1:\(port)/\(access.ticket)"
        )
        for await _ in AsyncStream<Never>(Never.self, { _ in }) {}
        await ahead.stop()
        await exports.interruptAll()
        throw CancellationError()
    }

    /// Blocks one of the server's own threads until there is a response.
    private func answer(_ request: Request) -> Response {
        guard request.path.first == "api" else { return PageFiles.response(to: request) }
        let response = Guarded<Response?>(nil)
        Task {
            let made: Response
            do {
                made = try await route(request)
            } catch {
                made = Response(refusing: error)
            }
            response.withLock { $0 = made }
        }
        return response.wait(until: { $0 != nil }, then: { $0 }) ?? .notFound
    }

    /// Builds a timeline that may read only the files of its project, and any in `others`.
    func build(
        _ timeline: Timeline, of project: Project.ID, size: Resolution? = nil,
        reading others: [URL] = []
    ) async throws -> Composition {
        try await engine.build(
            timeline, size: size, confinedTo: library.readableFiles(of: project) + others)
    }

    /// The timeline in a request's body.
    func timeline(in request: Request) async throws -> Timeline {
        try await Timeline(json: request.text(limit: Limits.timelineBytes), folder: library.folder)
    }
}

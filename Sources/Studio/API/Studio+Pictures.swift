import FoundationEssentials
import Halation
import HalationProjects

extension Studio {
    /// The middle of a clip a third of the way in. A film that cannot be drawn has none.
    func thumbnail(of id: Project.ID) async -> Response {
        do {
            let film = try await build(library.project(id).timeline, of: id)
            let clip = film.clipFrames[film.timeline.clips.count / 3]
            let jpeg = try await jpeg(of: film, frame: clip.lowerBound + clip.count / 2, side: 360)
            return Response(.bytes(jpeg), type: "image/jpeg", headers: Response.lasting)
        } catch {
            return Response(status: 204, text: "")
        }
    }

    func frame(_ request: Request, of id: Project.ID) async throws -> Response {
        let film = try await build(timeline(in: request), of: id)
        let jpeg = try await jpeg(
            of: film, frame: request.value("frame", or: 0), side: request.value("size", or: 720))
        return Response(.bytes(jpeg), type: "image/jpeg")
    }

    private func jpeg(of film: Composition, frame: Int, side: Int) async throws -> [UInt8] {
        let time = film.time(ofFrame: frame.clamped(to: 0...film.frameCount - 1))
        let still = try await engine.draft(of: film, at: time, size: Resolution(shorterSide: side))
        return try await onDedicatedThread("jpeg") { _ in try still.jpeg() }
    }

    func thumbnails(of medium: ProjectMedia.ID, in id: Project.ID) async throws -> Response {
        let strip = try await engine.thumbnails(of: file(of: medium, in: id))
        let layout = [
            "Halation-Count": "\(strip.count)", "Halation-Interval": "\(strip.interval.seconds)",
        ]
        return Response(.bytes(strip.jpeg), type: "image/jpeg", headers: layout)
    }

    func waveform(of medium: ProjectMedia.ID, in id: Project.ID) async throws -> Response {
        let wave = try await engine.waveform(of: file(of: medium, in: id))
        let peaks = wave.peaks.map { UInt8(exactly: ($0 * 255).rounded(.up)) ?? .max }
        return Response(
            .bytes(peaks), type: "application/octet-stream",
            headers: ["Halation-Rate": "\(wave.peaksPerSecond)"])
    }

    private func file(of medium: ProjectMedia.ID, in id: Project.ID) async throws -> URL {
        guard let url = try await library.media(of: id).first(where: { $0.id == medium })?.url
        else {
            throw HalationError(.notFound, "the project has no file with the id \(medium.quoted)")
        }
        return url
    }

    func preview(of id: Project.ID) async throws -> Response {
        _ = try await summary(id)
        let talk = Response.Body.conversation { [self] socket in
            var session = PreviewSession(studio: self, project: id, socket: socket)
            await session.run()
        }
        // This status is sent only to a request that did not ask for a WebSocket.
        return Response(status: 426, talk, type: "text/plain")
    }
}

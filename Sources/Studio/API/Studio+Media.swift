import FoundationEssentials
import Halation
import HalationJSON
import HalationProjects
import HalationText

extension Studio {
    /// What a timeline calls a media item's file.
    func source(of item: ProjectMedia) -> String? {
        item.url.map { String($0.path.trimmingPrefix(library.folder.path + "/")) }
    }

    func json(_ item: ProjectMedia) -> JSON {
        item.json + JSON(["source": source(of: item)?.json ?? .null])
    }

    func upload(_ request: Request, into id: Project.ID) async throws -> Response {
        let disk = try FileManager.default.attributesOfFileSystem(forPath: library.folder.path)
        let room = (disk[.systemFreeSize] as? UInt64).map(Int.init(clamping:)) ?? .max
        try request.checkLength(atMost: room, "the library's disk has only \(room >> 20) MiB free")
        let item = try await library.importMedia(
            named: request.value("name"), into: id, appending: false, from: request.nextBytes)
        return Response(json(item))
    }

    func removeMedia(_ name: ProjectMedia.ID, from id: Project.ID) async throws -> Response {
        let item = try await mediaItem(name, in: id)
        try await library.removeMedia(item.id, from: id)
        return Response(json(item))
    }

    func thumbnails(of name: ProjectMedia.ID, in id: Project.ID) async throws -> Response {
        let strip = try await engine.thumbnails(of: file(of: name, in: id))
        let layout = [
            "Halation-Count": "\(strip.count)", "Halation-Interval": "\(strip.interval.seconds)",
        ]
        return Response(jpeg: strip.jpeg, headers: layout)
    }

    func waveform(of name: ProjectMedia.ID, in id: Project.ID) async throws -> Response {
        let wave = try await engine.waveform(of: file(of: name, in: id))
        let peaks = wave.peaks.map { UInt8(exactly: ($0 * 255).rounded(.up)) ?? .max }
        return Response(
            .bytes(peaks), type: "application/octet-stream",
            headers: ["Halation-Rate": "\(wave.peaksPerSecond)"])
    }

    /// The words and the times of a subtitle file. An emphasis counts if all of a cue has it.
    func cues(
        of name: ProjectMedia.ID, in id: Project.ID, _ request: Request
    ) async throws -> Response {
        var clip = Clip(source: try await file(of: name, in: id))
        clip.encoding = try request.optionalValue("encoding")
        guard let url = clip.source, url.isSubtitles else {
            throw HalationError(.invalidValue, "only subtitles have cues")
        }
        let cues = try await onDedicatedThread("cues") { [style = clip.style] _ in
            try SubtitleFile(url).trackCues(in: style)
        }
        return Response(
            cues.map { cue in
                let words = cue.runs.filter { !$0.text.trimmed.isEmpty }
                return JSON([
                    "start": cue.times.lowerBound.seconds, "end": cue.times.upperBound.seconds,
                    "text": cue.runs.map(\.text).joined(),
                    "bold": words.allSatisfy { $0.emphases.contains("b") },
                    "italic": words.allSatisfy { $0.emphases.contains("i") },
                ])
            })
    }

    private func mediaItem(_ name: ProjectMedia.ID, in id: Project.ID) async throws -> ProjectMedia
    {
        guard let item = try await library.media(of: id).first(where: { $0.id == name }) else {
            throw HalationError(.notFound, "the project has no file with the id \(name.quoted)")
        }
        return item
    }

    private func file(of name: ProjectMedia.ID, in id: Project.ID) async throws -> URL {
        let item = try await mediaItem(name, in: id)
        guard let url = item.url else {
            throw HalationError(.notFound, "it has not been imported", file: item.name)
        }
        return url
    }
}

import HalationTestbed

private let folder = ProcessInfo.processInfo.environment["HALATION_SAMPLES"]

/// Real recordings, from the folder that `HALATION_SAMPLES` names and those inside it.
@Suite(.enabled(if: folder != nil, "HALATION_SAMPLES names no folder of recordings"))
struct SampleTests {
    private static let endings = Set(
        "mp4 mov mkv webm ts m2ts avi ivf h264 gif jpg png webp mp3 m4a wav flac ogg opus".words)

    private static var files: [String] {
        guard let folder else { return [] }
        let paths = (try? FileManager.default.subpathsOfDirectory(atPath: folder)) ?? []
        return paths.map { URL(filePath: "\(folder)/\($0)") }
            .filter { endings.contains($0.pathExtension.lowercased()) }.map(\.path).sorted()
    }

    /// How long one stream lasts by ffprobe's packets, less those that an edit list hides.
    private func extent(
        of path: String, stream: Int, step: Double, in workspace: Workspace
    ) throws -> Range<Double> {
        let query =
            "ffprobe -v error -select_streams \(stream) -show_entries packet=pts_time,duration_time,flags -of csv=p=0"
        let packets = try workspace.run(query.words + [path]).output.words
            .map { $0.split(separator: ",") }.filter { $0.count >= 3 && !$0[2].contains("D") }
        // Some writers give every frame the same time, and a raw stream has none.
        guard Set(packets.map { $0[0] }).count > 1 else { return 0..<Double(packets.count) * step }
        let times = packets.enumerated().map { index, fields in
            let (start, length) = (
                Double(fields[0]) ?? Double(index) * step, Double(fields[1]) ?? 0
            )
            return (start: start, end: start + (length > step / 4 ? length : step))
        }
        return try #require(times.map(\.start).min())..<#require(times.map(\.end).max())
    }

    @Test("Each renders, and has the frames that its packets imply", .serialized, arguments: files)
    func render(path: String) async throws {
        let (workspace, url) = (try Workspace(), URL(filePath: path))
        let engine = try TestDevice.quickest.engine()
        let info = try await engine.probe(url)
        let film = try await engine.build(
            Timeline(clips: [Clip(source: url)]), size: Resolution(shorterSide: 64))
        let step = 1 / film.fps.seconds
        var expected = 5.0
        if let video = info.video, video.fps != nil {
            let picture = try extent(of: path, stream: video.streamIndex, step: step, in: workspace)
            let sound = try info.audioTracks.first.map {
                try extent(of: path, stream: $0.streamIndex, step: 0, in: workspace).lowerBound
            }
            let start = sound.flatMap { $0 < picture.lowerBound - 0.1 ? $0 : nil }
            expected = picture.upperBound - (start ?? picture.lowerBound)
        } else if info.video == nil {
            // Only decoding tells how much of a sound is its encoder's lead-in.
            let decode = "-map 0:a:0 -ac 1 -ar 8000 -f u8 -".words
            let sound = try workspace.run(["ffmpeg", "-v", "error", "-i", path] + decode)
            expected = Double(sound.bytes.count) / 8_000
        }
        // An edit list may end inside the last frame.
        #expect(abs(Double(film.frameCount) - expected / step) <= 1)

        // Large pictures are slow to decode, so only their last frames are rendered.
        let count = min(film.frameCount, max(20_000_000 / (info.video?.size.area ?? 1), 2))
        var settings = ExportSettings()
        settings.start = film.time(ofFrame: film.frameCount - count)
        settings.isStrict = true
        try await engine.export(film, to: workspace["out.mkv"], settings: settings)
        #expect(try workspace.frameNumbers("out.mkv").count == count)
    }
}

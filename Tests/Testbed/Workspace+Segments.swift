// Exports with a cache of their own, and FFmpeg's view of their joins.
extension Workspace {
    /// Exports a timeline through the library, with its segments in the folder `cache`.
    @discardableResult
    package func exportCaching(
        _ timeline: Timeline, to name: String, cacheSize: Int? = nil,
        configure: (inout ExportSettings) -> Void = { _ in },
        progress: @escaping @Sendable (ExportProgress) -> Void = { _ in }
    ) async throws -> ExportReport {
        var (machine, settings) = (EngineSettings(), ExportSettings())
        (machine.cacheFolder, machine.cacheSize, machine.threads) = (self["cache"], cacheSize, 2)
        (settings.replaces, settings.encoding.encoder) = (true, .software)
        configure(&settings)
        let engine = CompositionEngine(machine, renderer: try TestDevice.quickest.renderer())
        return try await engine.export(
            engine.build(timeline), to: self[name], settings: settings, progress: progress)
    }

    /// The files in one section of a cache, such as `segments`, by their names in the workspace.
    package func cached(_ section: String, in cache: String = "cache") -> [String] {
        let folder = "\(cache)/files-v1/\(section)"
        let names = (try? FileManager.default.contentsOfDirectory(atPath: self[folder].path)) ?? []
        return names.sorted().map { "\(folder)/\($0)" }
    }

    /// Checks that a file's picture decodes without a word, and that its `count` frames are evenly
    /// spaced and stored with rising times of decoding.
    package func expectSteadyPicture(
        _ name: String, count: Int, fps: Double = 30,
        sourceLocation: SourceLocation = #_sourceLocation
    ) throws {
        let query = "-v warning -select_streams v:0 -show_entries packet=pts_time,dts_time"
        let outcome = try run(
            "ffprobe \(query):frame=pts_time -err_detect explode -of csv file:\(name)".words)
        #expect(outcome.errors == "", sourceLocation: sourceLocation)
        let rows = outcome.output.split(separator: "\n").map { $0.split(separator: ",") }
        let shown = rows.filter { $0[0] == "frame" }.compactMap { Double($0[1]) }
        let steps = shown.map { Int((($0 - shown[0]) * fps).rounded()) }
        #expect(steps == Array(0..<count), sourceLocation: sourceLocation)
        // Matroska stores no times of decoding.
        guard !name.hasSuffix("mkv"), !name.hasSuffix("webm") else { return }
        let packets = rows.filter { $0[0] == "packet" }.map { $0.compactMap { Double($0) } }
        let isSteady = packets.enumerated().allSatisfy { index, times in
            times[1] <= times[0] && abs(times[1] - packets[0][1] - Double(index) / fps) < 0.001
        }
        #expect(isSteady, sourceLocation: sourceLocation)
    }

    /// The distinct parameter sets in the header and the packets of an H.264 or HEVC file.
    package func parameterSets(_ name: String, codec: String) throws -> Set<ArraySlice<UInt8>> {
        let types = codec == "hevc" ? "32-34" : "7-8"
        let stream = try ffmpeg(
            "-i file:\(name) -an -c copy -bsf:v \(codec)_mp4toannexb,filter_units=pass_types=\(types)",
            "-f \(codec) -"
        ).bytes
        return Set(stream.split(separator: [0, 0, 0, 1]))
    }
}

import FoundationEssentials
import Glibc
import Halation
import HalationHarness

extension PeerBenchmark {
    static let preview: Workloads = [
        "preview": { try PreviewWorkloads($0).play(&$1) },
        "watch": { try watch($0, &$1) },
        // It runs in this process, whose peak memory each later child would inherit.
        "scrub": { try PreviewWorkloads($0).scrub(&$1) },
    ]

    /// From a save by renaming until the new still is there, each time with code never seen before.
    private static func watch(_ footage: Footage, _ board: inout Scoreboard) throws {
        let input = try footage.clip("1080p-still.y4m", size: "1920x1080", frames: 1)
        let workspace = try Workspace()
        func save(_ round: Int) throws {
            let starter = BuiltInShaders.text("starters/effect").replacing(
                "0.5 * time", with: "0.\(round)")
            rename(try workspace.write("new.glsl", starter).path, workspace["mine.glsl"].path)
        }
        func newStill(after old: FileStamp?) throws {
            try waitUntil("shader watch has written a still") {
                FileStamp(workspace["still.png"]) != old
            }
        }
        try save(0)
        let line = "shader watch mine.glsl --device vulkan -o still.png --input"
        let process = try Subprocess(
            [Workspace.halation.path] + line.words + [footage.folder.appending(path: input).path],
            in: workspace.folder, environment: ["XDG_CACHE_HOME": workspace.folder.path])
        defer { process.end() }
        try newStill(after: nil)
        let times = try (11...30).map { round in
            usleep(200_000)
            let old = FileStamp(workspace["still.png"])
            return try ContinuousClock().measure {
                try save(round)
                try newStill(after: old)
            }.seconds
        }
        board.expect("Save to new 720p still, on Vulkan", within: 300, times)
    }
}

/// A film of 30 s from two 4K sources, with cuts, a dissolve and three effects, and its proxies.
private struct PreviewWorkloads {
    private let footage: Footage
    private let sources: [String]
    private let engine: CompositionEngine

    private static let effects = "--effect sepia --effect blur:radius=12 --effect vignette"

    init(_ footage: Footage) throws {
        self.footage = footage
        sources = try ["null", "hflip"].map {
            try footage.clip("4k-preview-\($0).mp4", size: "3840x2160", frames: 150, filter: $0)
        }
        var settings = EngineSettings()
        settings.cacheFolder = footage.folder.appending(path: "preview-cache")
        engine = CompositionEngine(settings)
        try? FileManager.default.removeItem(at: footage.folder.appending(path: "preview-cache"))
    }

    /// Makes a source's proxy, and returns its file.
    private func proxy(of source: String) throws -> String {
        let folder = "preview-cache/files-v1/proxies"
        func names() -> [String] {
            (try? FileManager.default.contentsOfDirectory(
                atPath: footage.folder.appending(path: folder).path)) ?? []
        }
        let known = names()
        // Made in this process, it would raise the peak memory that each later child inherits.
        let line = "preview \(source) --cache-dir preview-cache --loop --fps 1 -o /dev/null"
        let process = try Subprocess([Workspace.halation.path] + line.words, in: footage.folder)
        defer { process.end() }
        try waitUntil("the proxy is made") { names().count > known.count }
        return "\(folder)/\(names().first { !known.contains($0) } ?? "")"
    }

    private func timeline(radius: Double = 12) throws -> Timeline {
        var clips = try (0..<8).map { index in
            let start = Rational(index % 3, 3)
            return Clip(
                source: footage.folder.appending(path: sources[index % 2]), in: start,
                out: start + (index == 7 ? 3 : 4),
                effects: try ["sepia", "blur:radius=\(radius)", "vignette"].map {
                    try Effect(parsing: $0)
                })
        }
        clips[3].transition = Transition("dissolve")
        return Timeline(clips: clips)
    }

    func play(_ board: inout Scoreboard) throws {
        let proxies = try sources.map(proxy)
        let command =
            "halation preview --cache-dir preview-cache -o /dev/null --report preview-report.json"
        let film = try footage.write("preview.json", timeline().json(relativeTo: footage.folder))
        try footage.run("\(command) \(film)")
        let report = try String(
            contentsOf: footage.folder.appending(path: "preview-report.json"), encoding: .utf8)
        let counts = report.matches(of: #/"frames(?:Rendered|Dropped)": (\d+)/#).map { Int($0.1) }
        board.expect(
            "Preview of 4K at 720p and 30 fps, three effects", "no frame dropped in 30 s",
            found: "\(900 - (counts.first.flatMap(\.self) ?? 0)) of 900", isMet: counts == [900, 0])

        // A radius of 12 pixels in 4K is 4 in 720p.
        let order = (0..<6).map { $0 % 2 }
        let filters = "\(Grade.ffmpegSepia),gblur=sigma=4,vignette=dither=0"
        let list = try footage.write("proxies.txt", order.map { "file \(proxies[$0])\n" }.joined())
        let mltFilters = Grade.melt([
            ("colorchannelmixer", Grade.mixer), ("gblur", "sigma=4"), ("vignette", "dither=0"),
        ])
        let work = "Preview unpaced, three effects"
        let laps = try board.race(
            work, frames: 900, in: footage,
            [
                "Halation":
                    "\(command) --unpaced \(Self.effects) \(order.map { sources[$0] }.joined(separator: " "))",
                "FFmpeg": Footage.ffmpeg(
                    "-f concat -i \(list) -vf \(filters) -c:v rawvideo -f nut /dev/null"),
                "melt":
                    "melt -quiet -profile atsc_720p_30 \(order.map { "avformat:\(proxies[$0])" }.joined(separator: " ")) "
                    + "\(mltFilters) -consumer avformat:/dev/null f=nut vcodec=rawvideo pix_fmt=yuv420p an=1 real_time=-2",
            ])
        board.expect(work, laps[0], atLeast: 2, times: laps[1])
        board.expect(work, laps[0], atLeast: 2, times: laps[2])
    }

    /// Times each command until its frame has arrived as a JPEG, with a pause between as a hand makes.
    func scrub(_ board: inout Scoreboard) throws {
        _ = try sources.map(proxy)
        let timelines = try (0...100).map { try timeline(radius: 8 + Double($0) / 10) }
        let (seeks, changes) = try waitFor { [engine] in
            var settings = PreviewSettings()
            settings.form = .jpeg
            let preview = engine.preview(try await engine.build(timelines[0]), settings: settings)
            var frames = preview.events.compactMap(\.frame).makeAsyncIterator()
            _ = await frames.next()
            var (seeks, changes, random) = ([Double](), [Double](), SeededGenerator(seed: 1))
            for timeline in timelines.dropFirst() {
                let number = random.int(0...899)
                var start = ContinuousClock.now
                preview.seek(to: Rational(number, 30))
                _ = try await frames.next()?.still.jpeg()
                seeks.append((.now - start).seconds)
                try await Task.sleep(for: .milliseconds(30))
                start = .now
                preview.replace(with: try await engine.build(timeline))
                let frame = await frames.next()
                _ = try frame?.still.jpeg()
                changes.append((.now - start).seconds)
                guard frame?.number == number else {
                    throw Subprocess.Failure("the preview shows another frame")
                }
                try await Task.sleep(for: .milliseconds(30))
            }
            return (seeks, changes)
        }
        board.expect("Preview, a random seek", within: 50, seeks)
        board.expect("Preview, a parameter change", within: 33, changes)
    }
}

extension Scoreboard {
    /// Holds the 95th percentile of some seconds to a number of milliseconds.
    fileprivate mutating func expect(_ work: String, within goal: Double, _ seconds: [Double]) {
        let found = 1_000 * seconds.sorted()[(seconds.count * 95).dividedRoundingUp(by: 100) - 1]
        expect(
            work, "\(goal.formatted(upTo: 0)) ms at the 95th percentile",
            found: "\(found.formatted(places: 0)) ms", isMet: found <= goal)
    }
}

/// Blocks the benchmark's own thread until asynchronous work is done.
private func waitFor<Value: Sendable>(
    _ work: @escaping @Sendable () async throws -> Value
) throws -> Value {
    let outcome = Guarded<Result<Value, any Error>?>(nil)
    Task.detached {
        do {
            let value = try await work()
            outcome.withLock { $0 = .success(value) }
        } catch {
            outcome.withLock { $0 = .failure(error) }
        }
    }
    return try outcome.poll { $0.map(Attempt.done) ?? .notYet }.get()
}

/// Looks each millisecond, for up to two minutes.
private func waitUntil(_ event: String, _ test: () -> Bool) throws {
    for _ in 0..<120_000 {
        if test() { return }
        usleep(1_000)
    }
    throw Subprocess.Failure("it gave up waiting until \(event)")
}

extension Subprocess {
    fileprivate func end() {
        send(SIGTERM)
        _ = try? wait()
    }
}

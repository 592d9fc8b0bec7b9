import HalationCache
import HalationTestbed

@testable import Halation

struct SegmentCacheTests {
    let workspace: Workspace
    let source: URL

    init() throws {
        workspace = try Workspace()
        source = try workspace.makeClip("in.mp4", seconds: 4, sound: "0.5*sin(2000*PI*t)")
    }

    /// Four clips of a second, which show the source's frames in order.
    private var film: Timeline {
        Timeline(clips: (0..<4).map { Clip(source: source, in: Time($0), out: Time($0 + 1)) })
    }

    private func counts(_ timeline: Timeline, cacheSize: Int? = nil) async throws -> [Int] {
        let report = try await workspace.exportCaching(
            timeline, to: "out.mp4", cacheSize: cacheSize)
        #expect(report.warnings == [])
        return [report.framesRendered, report.framesCached]
    }

    @Test("Only a changed clip renders, even when the later ones move under a logo")
    func oneClipChanged() async throws {
        try workspace.ffmpeg("-f lavfi -i color=gray:s=4x4 -frames:v 1 logo.png")
        var (film, logo) = (film, Clip(source: workspace["logo.png"]))
        (logo.scale, logo.fadeIn) = (0.05, 0.5)
        film.layers = [logo]
        #expect(try await counts(film) == [120, 0])
        #expect(try await counts(film) == [0, 120])
        film.clips[1].out = 1.5
        #expect(try await counts(film) == [15, 90])
        #expect(try workspace.frameNumbers("out.mp4") == Array(0..<45) + Array(60..<120))
        try workspace.expectSteadyPicture("out.mp4", count: 105)
    }

    @Test("A longer clip keeps its earlier segments, and a change to the sound keeps all")
    func harmlessEdits() async throws {
        var clip = Clip(source: source, out: 2)
        clip.speed = 0.2
        var film = Timeline(output: Output(fps: 5), clips: [clip])
        #expect(try await counts(film) == [50, 0])
        film.clips[0].out = 3
        #expect(try await counts(film) == [35, 40])
        (film.clips[0].volume, film.clips[0].id, film.title) = (0.5, "first", "Named")
        #expect(try await counts(film) == [0, 75])
        let sound = try workspace.samples("out.mp4")[48_000..<96_000]
        let level = (sound.map { $0.x * $0.x }.reduce(0, +) / 24_000).squareRoot()
        #expect(abs(level - 0.25) < 0.03)
    }

    @Test(
        "A damaged entry is rendered again, and mended",
        arguments: ["emptied", "cut short", "one bit", "another's"])
    func damagedEntry(damage: String) async throws {
        _ = try await counts(film)
        let files = workspace.cached("segments")
        var bytes = try workspace.bytes(files[0])
        switch damage {
        case "emptied": bytes = []
        case "cut short": bytes.removeLast()
        case "one bit": bytes[bytes.count / 2] ^= 1
        default: bytes = try workspace.bytes(files[1])
        }
        try workspace.write(files[0], bytes: bytes)
        #expect(try await counts(film) == [30, 90])
        #expect(try workspace.frameNumbers("out.mp4") == Array(0..<120))
        #expect(try await counts(film) == [0, 120])
    }

    @Test("A film larger than the cache renders, and leaves the cache within its size")
    func smallCache() async throws {
        _ = try await counts(film)
        let size =
            try workspace.cached("segments").map { try workspace.bytes($0).count }.reduce(0, +) / 2
        try FileStore(folder: workspace["cache"]).clear()
        for _ in 0..<2 {
            _ = try await counts(film, cacheSize: size)
            #expect(try workspace.frameNumbers("out.mp4") == Array(0..<120))
            let kept = try workspace.cached("segments").map { try workspace.bytes($0).count }
            #expect((1...size).contains(kept.reduce(0, +)))
        }
    }

    @Test("What an export needs stays, though another process empties the cache meanwhile")
    func clearedMeanwhile() async throws {
        _ = try await counts(film)
        let other = FileStore(folder: workspace["cache"])
        let report = try await workspace.exportCaching(
            film, to: "out.mp4", progress: { _ in try? other.clear() })
        #expect(report.framesCached == 120)
        #expect(try workspace.frameNumbers("out.mp4") == Array(0..<120))
    }

    @Test("What was made from a source that changed during the export is not kept")
    func changedMeanwhile() async throws {
        let other = try workspace.makeClip("other.mp4", seconds: 4, first: 500, sound: "0")
        let swap: @Sendable () -> Void = { [source, spare = workspace["spare.mp4"]] in
            for (from, to) in [(source, spare), (other, source), (spare, other)] {
                rename(from.path, to.path)
            }
        }
        let error = try await failure {
            try await workspace.exportCaching(
                film, to: "out.mp4", progress: { if $0.frame == 0 { swap() } })
        }
        #expect(error.message.contains("has changed") && workspace.cached("segments").isEmpty)
        swap()
        #expect(try await counts(film) == [120, 0])
        #expect(try workspace.frameNumbers("out.mp4") == Array(0..<120))
    }

    @Test("A source's damage is told again by its cached segments, and still stops a strict export")
    func damagedSource() async throws {
        try workspace.makeClip("in.ts", seconds: 2, options: "-vf noise=c0s=20:c0f=t -c:v libx264")
        var bytes = try workspace.bytes("in.ts")
        bytes.removeSubrange(bytes.count / 376 * 188..<(bytes.count / 376 + 10) * 188)
        let film = Timeline(clips: [Clip(source: try workspace.write("in.ts", bytes: bytes))])
        let first = try await workspace.exportCaching(film, to: "out.mp4")
        let second = try await workspace.exportCaching(film, to: "out.mp4")
        #expect(first.warnings.first?.code == .damagedMedia)
        #expect(second.framesRendered == 0 && second.warnings == first.warnings)
        let error = try await failure {
            try await workspace.exportCaching(film, to: "out.mp4") { $0.isStrict = true }
        }
        #expect(error.code == .damagedMedia)
    }

    @Test("Other settings of the encoder make other segments, and another container does not")
    func settings() async throws {
        let changes: [(String, Int, (inout EncodingSettings) -> Void)] = [
            ("mp4", 0, { _ in }), ("mkv", 30, { $0.audioCodec = .flac }), ("ts", 0, { _ in }),
            ("mp4", 0, { $0.crf = 18.4 }), ("mp4", 0, { $0.preset = "faster" }),
            ("mp4", 0, { $0.pixelFormat = "yuv444p" }), ("mp4", 0, { $0.codec = .vp9 }),
            ("mp4", 0, { $0.encoderOptions = ["aq-strength": "0.5"] }),
            ("mp4", 30, { $0.encoderOptions = ["aq-strength": "0.5"] }),
        ]
        for (index, (container, cached, change)) in changes.enumerated() {
            let report = try await workspace.exportCaching(film, to: "out.\(container)") {
                $0.end = 1
                change(&$0.encoding)
            }
            #expect(report.framesCached == cached, "change \(index)")
        }
    }

    @Test("A bit rate, a film-wide option, a pipe and ProRes leave the cache alone")
    func onePiece() async throws {
        let changes: [(String, (inout EncodingSettings) -> Void)] = [
            ("out.mp4", { $0.bitrate = 100_000 }), ("out.mov", { $0.codec = .prores }),
            ("out.mp4", { $0.encoderOptions = ["x264-params": "ref=2:zones=0,10,q=30"] }),
            ("/dev/null", { $0.container = .mkv }),
        ]
        for (name, change) in changes {
            try await workspace.exportCaching(film, to: name) { change(&$0.encoding) }
        }
        #expect(workspace.cached("segments") == [])
    }

    @Test("The program's hash of itself lies where a key reads")
    func buildIdentity() throws {
        let sections = try workspace.run(["readelf", "-SW", Workspace.halation.path]).output
        let line = try #require(sections.firstMatch(of: #/build-id\s+NOTE\s+\w+ (\w+)/#))
        #expect(try #require(Int(line.1, radix: 16)) < 65_536)
    }
}

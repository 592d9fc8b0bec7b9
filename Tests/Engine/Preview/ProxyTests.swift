import HalationTestbed

@testable import Halation

struct ProxyTests {
    let workspace: Workspace
    let engine: CompositionEngine

    init() throws {
        workspace = try Workspace()
        engine = try workspace.engine()
    }

    private func proxy(of name: String) async throws -> String {
        try await engine.prepareProxy(of: workspace[name])
        try #require(workspace.cached("proxies").count == 1)
        return workspace.cached("proxies")[0]
    }

    /// When ffprobe says that each frame shows, from the first.
    private func times(_ name: String) throws -> [Time] {
        let query =
            "ffprobe -v error -select_streams v -show_entries frame=best_effort_timestamp -of csv=p=0"
        let ticks = try workspace.run(query.words + [name]).output.split { !$0.isNumber }.compactMap
        { Int($0) }
        let tick = try #require(workspace.facts(name)["time_base"].flatMap(Rational.init))
        return ticks.map { Rational($0 - ticks[0]) * tick }
    }

    @Test(
        "A proxy has exactly its source's frames and times",
        arguments: [
            ("plain.mp4", ""), ("late.ts", "-output_ts_offset 12.345"),
            ("uneven.mkv", "-vf setpts=PTS+gt(N\\,9)*17+gt(N\\,30)*N/7 -fps_mode vfr"),
            (
                "uneven.mp4",
                "-vf settb=1/90000,setpts=N*3003+N*N*13 -fps_mode passthrough -enc_time_base 1/90000"
            ),
        ])
    func framesAndTimes(name: String, options: String) async throws {
        try workspace.makeClip(
            name, rate: Rational(30_000, 1_001), seconds: 2,
            options: "\(Workspace.longGOP) \(options)")
        let proxy = try await proxy(of: name)
        #expect(try workspace.frameNumbers(proxy) == workspace.frameNumbers(name))
        #expect(try times(proxy) == times(name))
    }

    @Test(
        "A frame from a proxy is the original's, whatever the source's form",
        arguments: [
            ("large.mp4", "-vf scale=1922:1082 -pix_fmt yuv420p"),
            ("full.mp4", "-pix_fmt yuvj420p"), ("rgb.mkv", "-c:v ffv1 -pix_fmt bgr0"),
            ("wide.mp4", "-vf setsar=4/3 -pix_fmt yuv422p"),
            ("p3.mp4", "-vf format=yuv420p,setparams=color_primaries=smpte432"),
            ("hlg.mp4", "-vf format=yuv420p10le,\(Workspace.asHLG)"),
            ("clear.mov", "-vf format=rgba,colorchannelmixer=aa=0.5 -c:v png"),
            ("image-%02d.png", "-pix_fmt rgb24"),
        ])
    func forms(name: String, options: String) async throws {
        try workspace.ffmpeg(
            "-f lavfi -i gradients=s=320x180:r=30:n=4:seed=1:c0=red:c1=navy:c2=wheat:c3=teal:x0=0:y0=0:x1=300:y1=170",
            "-frames:v 4", options, name)
        let film = try await engine.build(Timeline(clips: [Clip(source: workspace[name])]))
        let size = Resolution(shorterSide: 180)
        try await engine.draft(of: film, at: 0.1, size: size).write(to: workspace["original.png"])
        let facts = try await workspace.facts(proxy(of: name))
        #expect(facts["height"] == (name == "large.mp4" ? "720" : "180"))
        var viewer = Viewer(engine, film)
        #expect(try await viewer.play(count: 1)[0].isFromProxies)
        try await engine.draft(of: film, at: 0.1, size: size).write(to: workspace["proxy.png"])
        #expect(try workspace.decibels(of: "proxy.png", against: "original.png") >= 38)
    }

    @Test("A preview makes its proxies, and an export leaves them alone")
    func madeInTheBackground() async throws {
        let source = try workspace.makeClip("in.mp4", seconds: 1)
        let film = try await engine.build(Timeline(clips: [Clip(source: source)]))
        var viewer = Viewer(engine, film, loops: true)
        viewer.preview.play()
        _ = try await viewer.frame { $0.isFromProxies }
        viewer.preview.close()
        let proxy = try #require(workspace.cached("proxies").first)
        try workspace.makeClip("other.mov", seconds: 1, first: 500)
        try workspace.write(proxy, bytes: workspace.bytes("other.mov"))
        #expect(try await workspace.engine().draft(of: film, at: 0).number() == 500)
        try await engine.export(film, to: workspace["out.mp4"])
        #expect(try workspace.frameNumbers("out.mp4") == Array(0..<30))
    }

    @Test("A source that has changed gets another proxy, and progress rises to 1")
    func changedSource() async throws {
        for first in [0, 700] {
            let source = try workspace.makeClip("in.mp4", seconds: 1, first: first)
            let told = Guarded<[Double]>([])
            try await engine.prepareProxy(of: source) { share in told.withLock { $0.append(share) }
            }
            #expect(told.current == told.current.sorted() && told.current.last == 1)
            var viewer = Viewer(
                engine, try await engine.build(Timeline(clips: [Clip(source: source)])),
                isPaced: false)
            let frame = try await viewer.play(count: 1)[0]
            #expect(try frame.isFromProxies && frame.still.number() == first)
        }
    }

    @Test("A damaged proxy gives way to the original")
    func damagedProxy() async throws {
        let source = try workspace.makeClip("in.mp4", seconds: 1)
        let proxy = try await proxy(of: "in.mp4")
        try workspace.write(proxy, bytes: workspace.bytes(proxy).prefix(900))
        let film = try await engine.build(Timeline(clips: [Clip(source: source)]))
        #expect(try await engine.draft(of: film, at: 0.5).number() == 15)
        #expect(workspace.cached("proxies").isEmpty)
    }

    @Test("A proxy too large for the cache is given up with a warning, and the film still plays")
    func smallCache() async throws {
        let engine = try workspace.engine(cacheSize: 1_000)
        try workspace.ffmpeg(
            "-f lavfi -i testsrc2=s=320x180:d=4 -preset ultrafast -pix_fmt yuv420p in.mp4")
        var viewer = Viewer(
            engine, try await engine.build(Timeline(clips: [Clip(source: workspace["in.mp4"])])))
        while try await viewer.next().warning == nil {}
        #expect(
            viewer.warnings[0].message
                == "it plays without a proxy, since it would not fit in the cache")
        viewer.preview.seek(to: 2)
        _ = try await viewer.frame { $0.number == 50 }
        #expect(workspace.cached("proxies").isEmpty)
    }

    @Test("Of two proxies that do not fit together, the first stays and the second is given up")
    func fullCache() async throws {
        for name in ["a.mp4", "b.mp4"] {
            try workspace.ffmpeg(
                "-f lavfi -i testsrc2=s=320x180:d=6 -preset ultrafast -pix_fmt yuv420p", name)
        }
        let first = try await proxy(of: "a.mp4")
        let engine = try workspace.engine(cacheSize: workspace.bytes(first).count * 5 / 4)
        let clips = ["a.mp4", "b.mp4"].map { Clip(source: workspace[$0]) }
        var viewer = Viewer(engine, try await engine.build(Timeline(clips: clips)))
        while try await viewer.next().warning == nil {}
        #expect(viewer.warnings[0].file?.hasSuffix("b.mp4") == true)
        #expect(workspace.cached("proxies") == [first])
    }

    @Test("Each thumbnail shows its own time, and the strip is kept until it is removed")
    func thumbnails() async throws {
        let source = try workspace.makeClip("in.mp4", seconds: 3.2, sound: "sin(t*900)")
        let strip = try await engine.thumbnails(of: source)
        #expect(
            (strip.count, strip.interval, strip.tileSize) == (7, 0.5, Size(width: 96, height: 96)))
        try workspace.write("strip.jpg", bytes: strip.jpeg)
        try workspace.ffmpeg(
            "-i strip.jpg -vf untile=7x1 -fps_mode passthrough -c:v ffv1 tiles.nut")
        #expect(try workspace.frameNumbers("tiles.nut") == [0, 15, 30, 45, 60, 75, 90])

        try workspace.write(#require(workspace.cached("thumbnails").first), "kept")
        #expect(try await engine.thumbnails(of: source).jpeg == Array("kept".utf8))
        _ = try await (engine.waveform(of: source), engine.prepareProxy(of: source))
        await engine.removePreviews(of: source)
        #expect(["thumbnails", "waveforms", "proxies"].flatMap { workspace.cached($0) }.isEmpty)
    }

    @Test("A still has one thumbnail and no waveform")
    func still() async throws {
        try workspace.ffmpeg("-f lavfi -i color=s=300x100 -frames:v 1 in.png")
        let strip = try await engine.thumbnails(of: workspace["in.png"])
        #expect((strip.count, strip.tileSize) == (1, Size(width: 288, height: 96)))
        #expect(try await engine.waveform(of: workspace["in.png"]).peaks.isEmpty)
    }

    @Test("A waveform's peaks follow the sound's level")
    func waveform() async throws {
        try workspace.ffmpeg(Workspace.sound("t/2*sin(2*PI*1000*t)", seconds: 2), "in.wav")
        let waveform = try await engine.waveform(of: workspace["in.wav"])
        #expect(waveform.peaks.count == 100)
        for (index, peak) in waveform.peaks.enumerated() {
            #expect(abs(peak - Float(index + 1) / 100) < 0.005)
        }
    }
}

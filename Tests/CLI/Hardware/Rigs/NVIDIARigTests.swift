import HalationTestbed

/// libavcodec's own `nvenc.c` and `nvdec.c`, on the mock driver.
@Suite(.needsRigs)
struct NVIDIARigTests {
    let workspace: Workspace
    /// Four segments.
    let film = "in.mp4 --trim 0-0.2 --trim 0.25-0.45 --trim 0.5-0.7 --trim 0.75-0.95"

    init() throws {
        workspace = try Workspace()
        try workspace.makeFootage()
    }

    @Test("Without Vulkan, NVDEC and NVENC still work, by copies", arguments: ["nvdec", "auto"])
    func copies(decoder: String) throws {
        try workspace.render("\(film) --device cpu --decoder \(decoder) -o out.mkv", on: .nvidia)
        #expect(try workspace.reported("decoders") == ["nvdec"].json)
        #expect(try workspace.transfers() == "copied copied" && workspace.fallbacks().isEmpty)
        try workspace.expectRightFilm(film)
    }

    @Test("A card with no encoder decodes to the renderer, and software encodes")
    func noEncoder() throws {
        try workspace.render("in.mp4 --effect sepia -o out.mkv", on: .nvidia, quirks: "noencode")
        #expect(try workspace.transfers() == "shared none")
        #expect(try workspace.fallbacks().map { $0.contains("unsupported device") } == [true])
        let listing = try workspace.halation(
            "devices", environment: Rig.nvidia.environment("decode noencode", in: workspace))
        #expect(listing.output.words.contains("nvdec"))
    }

    @Test("Constant quality has a peak rate above its level's, and H.264 is High profile")
    func settings() throws {
        try workspace.render(
            "in.mp4 --range 0-0.04 --size 1920x1080 --device cpu --crf 19 -o out.mkv", on: .nvidia)
        let requests = try workspace.takeTally().keys.filter { $0.hasPrefix("high") }
        // Three quarters of a bit for each pixel.
        #expect(requests == ["high=1 quality=19 maxrate=\(1_920 * 1_080 * 30 * 3 / 4)"])
    }

    @Test("An export holds no more sessions than jobs, in one context", arguments: [1, 2])
    func sessions(jobs: Int) throws {
        // An option of the encoder's own gives each segment a fresh one.
        let line = "\(film) --device cpu --encoder h264_nvenc --encoder-option g=99 --jobs \(jobs)"
        try workspace.render("\(line) -o out.mkv", on: .nvidia)
        _ = try workspace.takeTally()
        try workspace.render("\(line) -o out.mkv", on: .nvidia)
        let tally = try workspace.takeTally()
        #expect((1...jobs).reduce(0) { $0 + (tally["session \($1)"] ?? 0) } == 4)
        #expect(tally["session \(jobs + 1)"] == nil && tally["context"] == 1)
        try workspace.expectRightFilm(film)
    }

    @Test("A refused session lowers the jobs, and the film stays on NVENC")
    func sessionLimit() throws {
        try workspace.render("\(film) --jobs 4 -o out.mkv", on: .nvidia, quirks: "sessions=1")
        #expect(try workspace.reported("encoder.name") == .string("h264_nvenc"))
        #expect(try workspace.fallbacks().allSatisfy { $0.contains("fewer jobs at once") })
        try workspace.expectRightFilm(film)
    }

    @Test("With no session at all it is software, and the next export asks again")
    func noSession() throws {
        for _ in 0..<2 {
            try workspace.render(
                "in.mp4 --device cpu --decoder software -o out.mkv", on: .nvidia,
                quirks: "sessions=0")
            #expect(try workspace.reported("encoder.name") == .string("libx264"))
            #expect(try workspace.takeTally()["context"] == 1)
        }
    }

    @Test(
        "A driver that spoils pictures, crashes or fails later gives way to software",
        arguments: [
            ("nochroma", 2), ("blank", 2), ("crash", 2), ("badpitch failat=12", 2),
            ("decodefailat=9 failat=0", 2),
        ])
    func faults(quirks: String, warningCount: Int) throws {
        try workspace.render("in.mp4 --device cpu -o out.mkv", on: .nvidia, quirks: quirks)
        #expect(try workspace.fallbacks().count == warningCount)
        try workspace.halation("render in.mp4 --encoder software --decoder software -o right.mkv")
        let isSame =
            try workspace.pixels("out.mkv", as: "yuv420p")
            == workspace.pixels("right.mkv", as: "yuv420p")
        #expect(isSame)
    }
}

import HalationTestbed

@Suite(.needsRigs)
struct SharingRigTests {
    let workspace: Workspace
    let graded = "in.mp4 --effect sepia"

    init() throws {
        workspace = try Workspace()
    }

    /// The driver's tally of a second export, which has no trials in it.
    private func tally(of line: String, on rig: Rig, quirks: String = "") throws -> [String: Int] {
        try workspace.render(line, on: rig, quirks: quirks)
        _ = try workspace.takeTally()
        try workspace.render(line, on: rig, quirks: quirks)
        return try workspace.takeTally()
    }

    @Test(
        "A shared export is the copied one byte for byte, and only its audits reach the host",
        arguments: Rig.allCases, [8, 10])
    func sameBytes(rig: Rig, depth: Int) throws {
        try workspace.makeFootage(depth: depth)
        let film = "\(graded) --size 91x67 \(depth == 8 ? "" : "--color hlg")"
        let shared = try tally(of: "\(film) -o shared.mp4", on: rig)
        #expect(try workspace.transfers() == "shared shared")
        #expect(try workspace.reported("decoders") == [rig.decoder].json)
        let codec = depth == 8 ? "h264" : "hevc"
        #expect(try workspace.reported("encoder.name") == .string("\(codec)_\(rig.encoder)"))
        // One frame is audited each way.
        #expect(rig.hostCopies(in: shared) == 2)

        let copied = try tally(of: "\(film) -o out.mp4", on: rig, quirks: rig.apart)
        #expect(try workspace.transfers() == "copied copied")
        #expect(rig.hostCopies(in: copied) == 2 * 30)
        let isSame = try workspace.bytes("shared.mp4") == workspace.bytes("out.mp4")
        #expect(isSame)
        try workspace.ffmpeg("-i shared.mp4 -c copy out.mkv")
        try workspace.expectRightFilm(film, as: depth == 8 ? "yuv420p" : "yuv420p10le")
    }

    @Test(
        "VA-API's encoder takes an untouched frame's own surface, with or without Vulkan",
        arguments: ["vulkan", "cpu"])
    func untouched(device: String) throws {
        try workspace.makeFootage()
        let done = try tally(of: "in.mp4 --device \(device) -o out.mkv", on: .vaapi)
        #expect(try workspace.transfers() == "shared shared")
        #expect(Set(done.keys) == ["surface"])
        try workspace.expectRightFilm("in.mp4")
    }

    @Test("NVENC reads an untouched frame where NVDEC's ring has left it, in one context")
    func untouchedOnCUDA() throws {
        try workspace.makeFootage()
        let done = try tally(of: "in.mp4 -o out.mkv", on: .nvidia)
        #expect(try workspace.transfers() == "shared shared")
        #expect(done["plane across"] == 2 * 30 && done["plane up"] == nil && done["context"] == 1)
        try workspace.expectRightFilm("in.mp4")
    }

    @Test(
        "Cuts, a dissolve, a reversed clip and a small layer all stay on the GPU",
        arguments: Rig.allCases)
    func edit(rig: Rig) throws {
        try workspace.makeFootage()
        try workspace.ffmpeg("-f lavfi -i testsrc2=s=16x12 -frames:v 1 logo.png")
        try workspace.write(
            "film.json",
            """
            {"clips": [{"source": "in.mp4", "out": 0.5},
                       {"source": "in.mp4", "in": 0.3, "transition": "dissolve:duration=0.2"},
                       {"source": "in.mp4", "reverse": true}],
             "layers": [{"source": "logo.png", "at": 0.1, "duration": 1.5, "scale": 0.2}]}
            """)
        try workspace.render("film.json --jobs 2 -o out.mkv", on: rig)
        #expect(try workspace.transfers() == "shared shared")
        #expect(try workspace.fallbacks().isEmpty)
        try workspace.expectRightFilm("film.json")
    }

    @Test(
        "Effects over time take their frames on the GPU, and keep them there",
        arguments: Rig.allCases)
    func overTime(rig: Rig) throws {
        try workspace.makeFootage()
        let film = "in.mp4 --effect denoise --effect trails"
        let done = try tally(of: "\(film) -o out.mkv", on: rig)
        #expect(try workspace.transfers() == "shared shared" && workspace.fallbacks().isEmpty)
        // Only audits: the first frame of the encoder, and that of at most three readers.
        #expect(rig.hostCopies(in: done) <= 4)
        try workspace.expectRightFilm(film)
    }

    @Test("A still is the same from a device's decoder as from software", arguments: Rig.allCases)
    func still(rig: Rig) throws {
        try workspace.makeFootage()
        for decoder in [rig.decoder, "software"] {
            let outcome = try workspace.halation(
                "frame in.mp4 --effect trails --at 0.5 --device vulkan --decoder \(decoder) "
                    + "\(rig.options) -o \(decoder).png",
                environment: rig.environment("decode", in: workspace))
            try #require(outcome.status == 0, "\(outcome.errors)")
            let copies = try rig.hostCopies(in: workspace.takeTally())
            #expect(decoder == "software" ? copies == 0 : copies > 15)
        }
        let isSame = try workspace.bytes("\(rig.decoder).png") == workspace.bytes("software.png")
        #expect(isSame)
    }

    @Test("The frames of a PQ film reach the host, where their light is measured")
    func measuredLight() throws {
        try workspace.makeFootage(frames: 6, depth: 10)
        try workspace.render("\(graded) --color pq -o out.mkv", on: .vaapi)
        #expect(try workspace.transfers() == "shared copied" && workspace.fallbacks().isEmpty)
        try workspace.expectRightFilm("\(graded) --color pq", as: "yuv420p10le")
    }

    @Test("Each of several outputs takes the frames in its own way", arguments: Rig.allCases)
    func severalOutputs(rig: Rig) throws {
        try workspace.makeFootage()
        try workspace.render("in.mp4 -o out.mkv -o plain.y4m", on: rig)
        #expect(try workspace.reported("outputs.0.transfers.encode") == .string("shared"))
        #expect(try workspace.reported("outputs.1.transfers.decode") == .string("copied"))
        try workspace.expectRightFilm("in.mp4")
        let isSame = try workspace.bytes("plain.y4m") == workspace.bytes("right.y4m")
        #expect(isSame)
    }

    @Test(
        "A driver that lies about its memory, or finishes late, gets copies and a warning",
        arguments: [
            (Rig.vaapi, "badpitch", "copied copied"), (.vaapi, "badoffset", "copied copied"),
            (.vaapi, "badmodifier", "copied copied"), (.vaapi, "tiled", "copied copied"),
            (.vaapi, "late", "copied shared"), (.nvidia, "badoffset", "copied copied"),
            (.nvidia, "late", "copied shared"),
        ])
    func lies(rig: Rig, quirk: String, transfers: String) throws {
        try workspace.makeFootage()
        try workspace.render("\(graded) -o out.mkv", on: rig, quirks: quirk)
        #expect(try workspace.transfers() == transfers)
        let warnings = try workspace.fallbacks()
        #expect(!warnings.isEmpty && warnings.allSatisfy { $0.contains("through memory, since") })
        try workspace.expectRightFilm(graded)
    }

    @Test("An encoder that misreads its decoder's surfaces gets them by way of Vulkan")
    func misreading() throws {
        try workspace.makeFootage()
        try workspace.render("in.mp4 -o out.mkv", on: .vaapi, quirks: "misreads")
        #expect(try workspace.fallbacks().map { $0.contains("misreads") } == [true])
        try workspace.expectRightFilm("in.mp4")
    }

    @Test("An encoder of Mesa before 23.3 gets copies, with no warning")
    func oldMesa() throws {
        try workspace.makeFootage()
        try workspace.render("\(graded) -o out.mkv", on: .vaapi, quirks: "oldmesa")
        #expect(try workspace.transfers() == "shared copied" && workspace.fallbacks().isEmpty)
        try workspace.expectRightFilm(graded)
    }

    @Test("One frame in 120 is audited each way")
    func auditRate() throws {
        try workspace.makeFootage(frames: 130)
        #expect(try Rig.vaapi.hostCopies(in: tally(of: "\(graded) -o out.mkv", on: .vaapi)) == 4)
    }

    /// The lie starts after more exports than any trial makes, and after the last regular audit.
    @Test(
        "A lie that starts in mid-export is found, the film is redone, and the path stays shut",
        arguments: [
            ("--trim 0-0.2 --trim 0.3-1", "--decoder software", "none copied"),
            ("", "--codec ffv1", "copied none"),
        ])
    func audits(cuts: String, options: String, transfers: String) throws {
        try workspace.makeFootage()
        let (line, quirks) = ("\(graded) \(cuts) \(options) -o out.mkv", "badpitch liesfrom=20")
        for isFirst in [true, false] {
            try workspace.render(line, on: .vaapi, quirks: quirks)
            #expect(
                try workspace.fallbacks().map { $0.contains("differs from a copied") } == [true])
            #expect(try workspace.transfers() == transfers)
            #expect(try (workspace.takeTally()["export"] != nil) == isFirst)
            try workspace.expectRightFilm("\(graded) \(cuts)")
        }
    }

    @Test("A pipe cannot be redone, and says so")
    func pipe() throws {
        try workspace.makeFootage(frames: 130)
        let outcome = try workspace.render(
            "\(graded) --format y4m -o -", on: .vaapi, quirks: "badpitch liesfrom=20", status: 1)
        #expect(outcome.errors.contains("differs from a copied one"))
        #expect(outcome.errors.contains("A pipe cannot start over"))
    }
}

import HalationTestbed

struct RenderCommandTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
        try workspace.makeClip("in.mp4", seconds: 2, sound: "0.5*sin(2000*PI*t)")
    }

    @Test("Trims are joined, and the report says what happened")
    func trimsAndReport() throws {
        let outcome = try workspace.halation(
            "render in.mp4 --trim 0.5-1 --trim 1.9- --effect contrast --effect brightness --report report.json -o out.mp4"
        )
        #expect(outcome.status == 0)
        #expect(outcome.output.isEmpty)
        #expect(try workspace.frameNumbers("out.mp4") == Array(15..<30) + [57, 58, 59])
        #expect(try workspace.reported("status") == .string("done"))
        #expect(try workspace.reported("frames") == .number("18"))
        #expect(try workspace.reported("duration") == .number("0.6"))
        #expect(try workspace.reported("maxPassesPerFrame") == .number("1"))
        let keys =
            "seconds device encoder framesRendered framesCached framesCopied stageSeconds warnings"
        for key in keys.words {
            #expect(try workspace.reported(key) != nil, "\(key)")
        }
    }

    @Test("The printed timeline, on standard input, renders the same film")
    func printedTimeline() throws {
        let film = "in.mp4 --trim 1-1.2 --effect blur:radius=6 --size 32x32"
        let printed = try workspace.halation("render \(film) --print-timeline").output
        let direct = try workspace.halation("render \(film) --format y4m -o -").bytes
        #expect(direct.count > 6 * 32 * 32)
        #expect(
            try workspace.halation("render - --format y4m -o -", input: printed).bytes == direct)
    }

    @Test("A printed timeline names a LUT as it names its sources, from the working folder")
    func printedPathsAreRelative() throws {
        try workspace.write("looks/plain.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
        let text = try workspace.halation(
            "render in.mp4 --effect looks/plain.cube --print-timeline")
        #expect(text.output.contains(#""looks/plain.cube""#))
    }

    @Test("An MP4 in a pipe is fragmented, and plays")
    func pipedMP4() throws {
        try workspace.write(
            "piped.mp4", bytes: workspace.halation("render in.mp4 --format mp4 -o -").bytes)
        #expect(try workspace.frameNumbers("piped.mp4") == Array(0..<60))
    }

    @Test("A dry run prints the plan, and writes nothing")
    func dryRun() throws {
        let outcome = try workspace.halation("render in.mp4 --effect sepia --dry-run -o out.mp4")
        #expect(outcome.output.contains("64x64, 30 fps, 60 frames"))
        #expect(outcome.output.contains("0-59"))
        #expect(workspace.names == ["in.mp4"])
    }

    @Test("Progress as JSON is an object a line, up to the last frame")
    func jsonProgress() throws {
        let lines = try workspace.halation("render in.mp4 --progress json -o out.mp4").errors.split(
            separator: "\n")
        #expect(throws: Never.self) { try lines.map { try JSON(parsing: String($0)) } }
        #expect(lines.last?.contains(#""frame":60,"frames":60"#) == true)
    }

    @Test(
        "Wrong arguments end with status 2, and a line that says why",
        arguments: [
            (
                "render in.mp4 --effect sepya -o out.mp4",
                #"clips[0].effects[0]: no effect is named "sepya". Did you mean "sepia"?"#
            ),
            ("render in.mp4 --efect sepia -o out.mp4", #"Did you mean "--effect"?"#),
            ("rendr in.mp4", #"Did you mean "render"?"#),
            ("render in.mp4", "name the output"),
            ("render in.mp4 --effect blur:radius=-1 -o out.mp4", "radius must be from 0 to 1000"),
            ("render in.mp4 --trim 5- -o out.mp4", "past the end"),
            ("render in.mp4 --format y4m -o - --report -", "cannot both be standard output"),
            ("render in.mp4 --trim 1 -o out.mp4", "--trim: this must be two times"),
            ("render in.mp4 --trim 1-9 --strict -o out.mp4", "past the end"),
            ("render in.mp4 --size 99999x9 -o out.mp4", "too large"),
            ("render in.mp4 --codec prores -o out.mp4", "cannot hold prores"),
            ("render in.mp4 --preset fats -o out.mp4", #"Did you mean "fast"?"#),
            ("render in.mp4 --encoder-option nothing=1 -o out.mp4", "libx264 has no option"),
            ("render in.mp4 -o out.xyz", "does not say what kind of file"),
            ("render in.mp4 -o out.png", "a PNG holds one frame"),
            ("render in.mp4 -y -o in.mp4", "also an input"),
            ("render gone.mp4 -o out.mp4", "gone.mp4: cannot open it: no such file"),
        ])
    func wrongArguments(line: String, message: String) throws {
        let outcome = try workspace.halation(line)
        #expect(outcome.status == 2)
        #expect(outcome.errors.hasPrefix("error: "))
        #expect(outcome.errors.contains(message))
        #expect(outcome.errors.count { $0 == "\n" } == 1)
        #expect(workspace.names == ["in.mp4"])
    }

    @Test(
        "Words from other programs, and slips, get the way out",
        arguments: [
            ("--codec h265", "\"hevc\"?"), ("--color hdr", "\"hlg\"?"),
            ("--lut x", "\"--effect\"?"),
            ("a.png --transition crossfade", "\"dissolve\"?"), ("--bitrate 50", "such as 20M"),
            ("--effect saturation=2", "blur:radius=4"), ("--dry-run", "write in its folder"),
        ])
    func slipsAreExplained(options: String, hint: String) throws {
        try workspace.ffmpeg("-f lavfi -i color=s=16x16 -frames:v 1 a.png")
        let outcome = try workspace.halation("render a.png \(options) -o absent/out.mp4")
        #expect(outcome.status != 0 && outcome.errors.contains(hint), "\(outcome.errors)")
    }

    @Test("A failure is in the report too, with its code")
    func failureReport() throws {
        try workspace.write("out.mp4", "precious")
        #expect(try workspace.halation("render in.mp4 --report report.json -o out.mp4").status == 2)
        #expect(try workspace.bytes("out.mp4") == Array("precious".utf8))
        #expect(try workspace.reported("status") == .string("failed"))
        #expect(try workspace.reported("error")?.text().contains("output-exists") == true)
        #expect(try workspace.halation("render in.mp4 -y -o out.mp4").status == 0)
    }

    @Test("A report never replaces a source, even when the timeline is wrong")
    func reportSparesSources() throws {
        let before = try workspace.bytes("in.mp4")
        try workspace.write(
            "film.json", #"{"clips": [{"source": "in.mp4", "effects": ["nothing"]}]}"#)
        #expect(try workspace.halation("render film.json --report in.mp4 -o out.mp4").status == 2)
        #expect(try workspace.bytes("in.mp4") == before)
    }

    @Test(
        "A signal ends the export with its own status, and leaves no file",
        arguments: [SIGINT, SIGTERM])
    func signals(number: Int32) throws {
        try workspace.write(
            "film.json", #"{"clips": [{"source": "in.mp4", "loop": true, "duration": 80000}]}"#)
        let process = try workspace.start(
            "render film.json --progress json --report report.json -o out.mp4".words)
        while process.errors.isEmpty { usleep(10_000) }
        process.send(number)
        #expect(try process.wait().status == 128 + number)
        #expect(try workspace.reported("status") == .string("cancelled"))
        #expect(workspace.names == ["film.json", "in.mp4", "report.json"])
    }

    @Test(
        "Any name is a plain file's",
        arguments: ["a:b.mp4", "-x.mp4", "it's, [é] 映.mp4", "100%d.mp4"])
    func fileNames(name: String) throws {
        try workspace.write(name, bytes: workspace.bytes("in.mp4"))
        #expect(try workspace.start(["render", name, "-o", "\(name).mkv"]).wait().status == 0)
        try workspace.write("copy.mkv", bytes: workspace.bytes("\(name).mkv"))
        #expect(try workspace.frameNumbers("copy.mkv") == Array(0..<60))
    }
}

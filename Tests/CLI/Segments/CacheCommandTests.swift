import HalationTestbed

struct CacheCommandTests {
    let workspace: Workspace
    let render = "render film.json --device cpu --encoder software --report report.json -y"

    init() throws {
        workspace = try Workspace()
        try workspace.makeFilmOfSixSegments()
    }

    @Test("After SIGKILL, the same command goes on from its finished segments")
    func resume() throws {
        try workspace.write(
            "film.json",
            #"{"clips": [{"source": "in.mp4", "audio": false, "loop": true, "duration": 400}]}"#)
        let line = "\(render) --cache-dir cache -o out.mp4"
        let process = try workspace.start(line.words)
        while workspace.cached("segments").count < 2, !process.errors.contains("error") {
            usleep(1_000)
        }
        process.send(SIGKILL)
        try #require(process.wait().status == 128 + SIGKILL)
        let kept = workspace.cached("segments").count
        #expect(try workspace.halation(line).status == 0)
        #expect(try workspace.reportedFrames() == [12_000 - 240 * kept, 240 * kept])
        #expect(try workspace.frameNumbers("out.mp4") == (0..<12_000).map { $0 % 90 })
        #expect(try workspace.run("find . -name *draft*".words).output == "")
    }

    @Test("Several processes share a cache, however small", arguments: ["1G", "4k"])
    func sharing(size: String) throws {
        let processes = try (0..<3).map {
            try workspace.start(
                "render film.json --device cpu --cache-dir cache --cache-size \(size) -o \($0).mp4"
                    .words)
        }
        for (index, process) in processes.enumerated() {
            let outcome = try process.wait()
            #expect(outcome.status == 0 && !outcome.errors.contains("warning"), "\(outcome.errors)")
            #expect(try workspace.frameNumbers("\(index).mp4") == Array(0..<90))
        }
    }

    @Test("A cache that cannot be written is a warning, and for a shard an error")
    func unwritable() throws {
        let line = "\(render) --cache-dir /proc/none -o out.mp4"
        let outcome = try workspace.halation(line)
        #expect(outcome.status == 0 && outcome.errors.ranges(of: "warning").count == 1)
        #expect(try workspace.reported("warnings.0.code") == .string("cache-unusable"))
        #expect(try workspace.frameNumbers("out.mp4") == Array(0..<90))
        #expect(try workspace.halation("\(line) --shard 1/2").status == 1)
    }

    @Test("A segment that does not fit is a warning, and for a shard an error")
    func full() throws {
        // A segment is larger than the film, by its checksums, and so meets this limit first.
        try workspace.write(
            "film.json",
            ##"{"output": {"size": "16x16"}, "clips": [{"color": "#808080", "duration": 8}]}"##)
        let line = "halation render film.json --cache-dir cache --report report.json -y -o out.mkv"
        try #require(workspace.shell("\(line); rm -r cache/files-v1").status == 0)
        #expect(try workspace.shell("ulimit -f 10; \(line)").status == 0)
        #expect(try workspace.reported("warnings.0.code") == .string("cache-unusable"))
        try workspace.expectSteadyPicture("out.mkv", count: 240)
        #expect(try workspace.shell("ulimit -f 10; \(line) --shard 1/1").status == 1)
        #expect(workspace.cached("segments") == [])
    }

    @Test("`cache` shows what is kept, `cache clear` removes it, and `--no-cache` leaves it alone")
    func showAndClear() throws {
        let home = ["XDG_CACHE_HOME": workspace["home"].path]
        try workspace.halation("\(render) --no-cache --jobs 2 -o out.mp4", environment: home)
        #expect(!workspace["home"].exists)
        try workspace.halation("\(render) -o out.mp4", environment: home)
        let bytes = try workspace.cached("segments", in: "home/halation").map {
            try workspace.bytes($0).count
        }
        let json = try JSON(parsing: workspace.halation("cache --json", environment: home).output)
        #expect(
            json.value(at: "sections.0")
                == JSON(["name": "segments", "files": 6, "bytes": bytes.reduce(0, +)]))
        #expect(try workspace.halation("cache", environment: home).output.contains("in 6 files"))
        let plan = try workspace.halation("\(render) --dry-run -o out.mp4", environment: home)
            .output
        #expect(plan.ranges(of: "cache").count == 6)
        try workspace.halation("\(render) --no-cache -o out.mp4", environment: home)
        #expect(try workspace.reportedFrames() == [90, 0])
        let own = try workspace.write("home/halation/notes.txt", "mine")
        #expect(try workspace.halation("cache clear", environment: home).status == 0)
        #expect(workspace.cached("segments", in: "home/halation") == [] && own.exists)
    }

    @Test("Other fonts on the system make other titles")
    func systemFonts() throws {
        try workspace.write(
            "film.json",
            #"{"output": {"size": "64x36"}, "clips": [{"text": "A", "duration": 0.1}]}"#)
        let folder = try workspace.run(["fc-match", "-f", "%{file|dirname}", "DejaVu Sans"]).output
        for (family, cached) in [("DejaVu Sans", 0), ("DejaVu Sans", 3), ("DejaVu Serif", 0)] {
            if cached == 0 {
                try workspace.write(
                    "fonts.conf",
                    "<fontconfig><dir>\(folder)</dir><cachedir>\(workspace["fonts"].path)</cachedir><alias>"
                        + "<family>sans-serif</family><prefer><family>\(family)</family></prefer></alias></fontconfig>"
                )
            }
            try workspace.halation(
                "\(render) --cache-dir cache -o out.mp4",
                environment: ["FONTCONFIG_FILE": workspace["fonts.conf"].path])
            #expect(try workspace.reportedFrames() == [3 - cached, cached])
        }
    }
}

import HalationTestbed

struct ShardTests {
    let workspace: Workspace
    let film = "film.json --device cpu --cache-dir cache -y -o out.mp4"

    init() throws {
        workspace = try Workspace()
        try workspace.makeFilmOfSixSegments()
    }

    @discardableResult
    private func render(_ options: String = "") throws -> Subprocess.Outcome {
        try workspace.halation("render \(film) --vaapi-device none --report report.json \(options)")
    }

    @Test("Shards make equal shares, which outlast a small cache until a plain render joins them")
    func shardsAndJoin() throws {
        let shards = try (1...3).map {
            try workspace.start(
                "render \(film) --encoder software --cache-size 1k --shard \($0)/3 --report -".words
            )
        }
        for shard in shards {
            let report = try JSON(parsing: shard.wait().output)
            #expect(report.value(at: "framesRendered") == .number("30"))
        }
        #expect(!workspace["out.mp4"].exists)
        try render("--cache-size 1k")
        #expect(try workspace.reportedFrames() == [0, 90])
        #expect(try workspace.frameNumbers("out.mp4") == Array(0..<90))
        #expect(try workspace.samples("out.mp4").count >= 144_000)
        #expect(workspace.cached("segments").count < 2)
    }

    @Test("A join renders what a shard has left undone or damaged, and a shard may have no work")
    func gaps() throws {
        try render("--shard 1/2")
        try workspace.write(workspace.cached("segments")[0], "damaged")
        #expect(try render("--shard 1/100").status == 0)
        #expect(try workspace.reportedFrames() == [0, 0])
        try render()
        #expect(try workspace.reportedFrames() == [60, 30])
        #expect(try workspace.frameNumbers("out.mp4") == Array(0..<90))
    }

    @Test("A shard with a GPU follows a first one without")
    func following() throws {
        try render("--shard 1/2")
        #expect(try workspace.render("\(film) --shard 2/2", quirks: "").status == 0)
        #expect(try workspace.reported("encoder.name") == .string("libx264"))
        try workspace.render(film, quirks: "")
        #expect(try workspace.reportedFrames() == [0, 90])
    }

    @Test(
        "A shard without the first one's GPU fails, but the join needs none",
        arguments: [("", "h264"), ("nopacked", "h264"), ("", "hevc")])
    func hardware(quirks: String, codec: String) throws {
        try workspace.render("\(film) --codec \(codec) --shard 1/2", quirks: quirks)
        let refusal = try render("--codec \(codec) --shard 2/2")
        #expect(refusal.status == 1 && refusal.errors.contains("first shard used \(codec)_vaapi"))
        try workspace.render("\(film) --codec \(codec) --shard 2/2 --jobs 2", quirks: quirks)
        try render("--codec \(codec)")
        #expect(try workspace.reportedFrames() == [0, 90])
        #expect(try workspace.reported("encoder.kind") == .string("vaapi"))
        // The test driver loses nothing.
        let isSame =
            try workspace.pixels("out.mp4", as: "yuv420p")
            == workspace.pixels("in.mp4", as: "yuv420p")
        #expect(isSame)
        try workspace.expectSteadyPicture("out.mp4", count: 90)
        #expect(
            try workspace.parameterSets("out.mp4", codec: codec).count == (codec == "h264" ? 2 : 3))
    }

    @Test(
        "A join without the shards' GPU renders the film itself if one of their segments is damaged"
    )
    func damagedHardwareSegment() throws {
        try workspace.render("\(film) --shard 1/1", quirks: "")
        try workspace.write(workspace.cached("segments")[0], "damaged")
        #expect(try render().status == 0)
        #expect(try workspace.reportedFrames() == [90, 0])
        #expect(try workspace.frameNumbers("out.mp4") == Array(0..<90))
    }

    @Test(
        "What cannot be shared out is refused, with the cause",
        arguments: [
            ("--shard 0/2", "K/N"), ("--shard 3/2", "K/N"), ("--shard 2", "K/N"),
            ("--shard 1/99999999999999999999", "K/N"), ("--jobs 0", "from 1 to"),
            ("--shard 1/2 --no-cache", "no cache"), ("--shard 1/2 --bitrate 1M", "bit rate"),
            ("--slurm 2 --format y4m", "H.264"), ("--slurm 2 --shard 1/2", "Leave out --shard"),
            ("--sbatch-option time=5", "needs --slurm"),
        ])
    func refusals(options: String, cause: String) throws {
        let outcome = try render(options)
        #expect(outcome.status == 2 && outcome.errors.contains(cause), "\(outcome.errors)")
    }

    @Test("Without Slurm, the missing command is named and nothing is left")
    func noSlurm() throws {
        let outcome = try workspace.halation(
            "render \(film) --slurm 2", environment: ["PATH": workspace.folder.path])
        #expect(outcome.status == 1 && outcome.errors.contains("cannot start sbatch"))
        #expect(try workspace.run("find cache -name job.sh".words).output == "")
    }
}

import HalationTestbed

@Suite(
    .serialized,
    .enabled(
        if: ProcessInfo.processInfo.environment["HALATION_CLUSTER"] == "1",
        "these start a Slurm cluster: run `make test-cluster`"))
struct ClusterTests {
    let workspace: Workspace
    let cluster: Cluster

    init() throws {
        workspace = try Workspace()
        cluster = try Cluster()
        try workspace.makeFilmOfSixSegments()
    }

    private func start(_ words: [String], input: String = "") throws -> Subprocess {
        let common = "render --device cpu --encoder software --report report.json".words
        return try workspace.start(common + words, environment: cluster.environment, input: input)
    }

    /// Starts a film of so many segments that its tasks are still at work when a test steps in.
    private func startLong() throws -> Subprocess {
        try workspace.write(
            "film.json",
            #"{"clips": [{"source": "in.mp4", "audio": false, "loop": true, "duration": 1200}]}"#)
        return try start("film.json --slurm 2 --cache-dir cache --progress json -o out.mp4".words)
    }

    @Test(
        "An array renders the film, with its options, whatever its files are called",
        arguments: ["it's a \"$(touch x)\" `touch x` 100%j;\u{301}", "back\\slash\n'\u{301}"])
    func array(name: String) throws {
        try workspace.write("\(name)/look.glsl", "vec4 color(vec4 pixel) { return pixel; }")
        try workspace.write("\(name)/in.mp4", bytes: workspace.bytes("in.mp4"))
        let words =
            ["-", "--base-dir", name, "--cache-dir", "\(name)/cache", "-o", "\(name)/out.mkv"]
            + "--effect look --size 128x128 --crf 20 --range 0.2- --slurm 3 --sbatch-option comment=mine"
            .words
        let timeline = String(decoding: try workspace.bytes("film.json"), as: UTF8.self)
        let outcome = try start(words, input: timeline).wait()
        try #require(outcome.status == 0, "\(outcome.errors)")
        #expect(try workspace.reportedFrames() == [0, 84])
        try FileManager.default.moveItem(at: workspace["\(name)/out.mkv"], to: workspace["out.mkv"])
        #expect(try workspace.frameNumbers("out.mkv") == Array(6..<90))
        #expect(try workspace.run("find . -name x -o -name *.log".words).output == "")
        // With nothing left to render, nothing is submitted.
        #expect(try start(words, input: timeline).wait().status == 0)
        #expect(
            try cluster.run("squeue -h -r -t all -o %T,%k").words
                == Array(repeating: "COMPLETED,mine", count: 3))
    }

    @Test("A killed task's log is named, and the same command goes on from the finished segments")
    func killedTask() throws {
        let process = try startLong()
        try cluster.wait { workspace.cached("segments").count > 3 }
        let task = try #require(cluster.run("squeue -h -r -t running -o %i").words.first)
        try cluster.run("scancel --batch --signal=KILL \(task)")
        let outcome = try process.wait()
        #expect(outcome.status == 1 && !workspace["out.mp4"].exists)
        #expect(try workspace.reported("error.code") == .string("shard-failed"))
        let log = try #require(outcome.errors.firstMatch(of: #/Its log is (\S+task-(\d)\.log)/#))
        #expect(URL(filePath: String(log.1)).exists && task.hasSuffix("_\(log.2)"))

        let kept = try workspace.cached("segments").map {
            try workspace.run(["stat", "-c", "%i", $0]).output
        }
        #expect((75..<150).contains(kept.count))
        let second = try startLong().wait()
        #expect(second.status == 0 && second.errors.contains(#""frames":36000"#))
        #expect(try workspace.reportedFrames() == [0, 36_000])
        #expect(try workspace.frameNumbers("out.mp4") == (0..<36_000).map { $0 % 90 })
        let inodes = try workspace.run(["stat", "-c", "%i"] + workspace.cached("segments")).output
            .words
        #expect(Set(kept.map(\.trimmed)).isSubset(of: inodes))
    }

    @Test("Progress shows across tasks, and Ctrl-C cancels them")
    func interruption() throws {
        let process = try startLong()
        try cluster.wait { process.errors.contains(#/"frame":[1-9]\d*,"frames":36000/#) }
        process.send(SIGINT)
        #expect(try process.wait().status == 130)
        try cluster.wait { try cluster.run("squeue -h").isEmpty }
        #expect(Set(try cluster.run("squeue -h -t all -o %T").words) == ["CANCELLED"])
    }

    @Test(
        "Both nodes work on a batch and a ladder, within MaxArraySize and whatever squeue is told")
    func batchAndLadder() throws {
        try workspace.write("rows.csv", "id\n1\n2\n3\n4\n5\n")
        let environment = cluster.environment.merging(["SQUEUE_PARTITION": "other"]) { $1 }
        for options in [
            "--data rows.csv -o out/{{id}}.mp4", "--ladder 128x128,64x64 --keyframes 0.5 -o a.m3u8",
        ] {
            let run = try workspace.halation(
                "render film.json --device cpu --slurm 9 --cache-dir cache --report - \(options)",
                environment: environment)
            try #require(run.status == 0 && run.errors.contains("with 3 tasks"), "\(run.errors)")
            #expect(try JSON(parsing: run.output)["framesRendered"] == 0.json)
        }
        for name in ["out/1.mp4", "out/5.mp4", "a-128p/index.m3u8"] {
            #expect(try workspace.frameNumbers(name) == Array(0..<90))
        }
        #expect(Set(try cluster.run("squeue -h -r -t all -o %N").words) == ["one", "two"])
    }

    @Test("A job that waits says why")
    func pending() throws {
        let process = try start(
            "film.json --slurm 2 --sbatch-option hold --cache-dir cache -o out.mp4".words)
        try cluster.wait { process.errors.contains("is pending: JobHeldUser") }
        process.send(SIGINT)
        #expect(try process.wait().status == 130)
    }

    @Test("What Slurm refuses is told in its words")
    func refusal() throws {
        let outcome = try start(
            "film.json --slurm 2 --sbatch-option partition=none --cache-dir cache -o out.mp4".words
        ).wait()
        #expect(outcome.status == 1 && outcome.errors.contains("invalid partition"))
    }
}

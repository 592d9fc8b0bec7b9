import HalationTestbed

struct PreviewCommandTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
        try workspace.makeClip("in.mp4", seconds: 2, sound: "0.5*sin(2*PI*440*t)")
    }

    @Test("It streams the film's frames and its sound as NUT, and reports none dropped")
    func streaming() throws {
        let outcome = try workspace.halation(
            "preview in.mp4 --from 0.5 --unpaced -o - --report report.json")
        #expect(outcome.status == 0, "\(outcome.errors)")
        try workspace.write("out.nut", bytes: outcome.bytes)
        #expect(try workspace.frameNumbers("out.nut") == Array(15..<60))
        #expect(try workspace.facts("out.nut")["r_frame_rate"] == "30/1")
        let (heard, source) = (try workspace.samples("out.nut"), try workspace.samples("in.mp4"))
        try #require(heard.count == 72_000)
        #expect((0..<70_000).allSatisfy { abs(heard[$0].x - heard[$0].y) < 1e-6 })
        // FFmpeg plays mono 3 dB down on each side.
        #expect(
            (0..<70_000).allSatisfy { abs(heard[$0].x - source[24_000 + $0].x * 1.41421) < 0.01 })
        let report = String(decoding: try workspace.bytes("report.json"), as: UTF8.self)
        #expect(report.contains(#""framesDropped": 0"#) && report.contains(#""frames": 45"#))
    }

    @Test("From the last frame, it plays that one alone")
    func lastFrame() throws {
        try workspace.write(
            "out.nut", bytes: workspace.halation("preview in.mp4 --from 1.97 -o -").bytes)
        #expect(try workspace.frameNumbers("out.nut") == [59])
    }

    @Test("Large frames reach a device and a named pipe too")
    func otherOutputs() throws {
        let command = "halation preview in.mp4 --from 1.8 --size 720x720 --unpaced -o"
        let outcome = try workspace.shell(
            "\(command) /dev/null && mkfifo pipe && { cat pipe >out.nut & \(command) pipe && wait; }"
        )
        #expect(outcome.status == 0, "\(outcome.errors)")
        #expect(try workspace.frameNumbers("out.nut") == Array(54..<60))
    }

    @Test("A loop runs until its reader has had enough, which is no error")
    func looping() throws {
        let outcome = try workspace.shell(
            "halation preview in.mp4 --loop --unpaced -o - | ffmpeg -v error -i - -frames:v 130 -an out.y4m"
        )
        #expect(outcome.status == 0, "\(outcome.errors)")
        #expect(try workspace.frameNumbers("out.y4m") == (0..<130).map { $0 % 60 })
    }

    /// Puts a script in the place of a player, and returns the environment that finds it.
    private func player(_ name: String, _ script: String) throws -> [String: String] {
        chmod(
            try workspace.write("bin/\(name)", "#!/bin/sh\nPATH=/usr/bin:/bin\n\(script)\n").path,
            0o755)
        return ["PATH": workspace["bin"].path]
    }

    @Test("It plays in whichever player is installed", arguments: ["mpv", "ffplay"])
    func playing(name: String) throws {
        let outcome = try workspace.halation(
            "preview in.mp4 --unpaced", environment: player(name, "cat >out.nut"))
        #expect(outcome.status == 0, "\(outcome.errors)")
        #expect(try workspace.frameNumbers("out.nut") == Array(0..<60))
    }

    @Test("No player, or one that fails, is an error that says so")
    func playerFaults() throws {
        let missing = try workspace.halation("preview in.mp4", environment: player("other", ""))
        #expect(
            missing.errors
                == "error: there is no player. Install mpv or ffplay, or stream with -o -.\n")
        let failed = try workspace.halation("preview in.mp4", environment: player("mpv", "exit 3"))
        #expect(failed.status == 1 && failed.errors.hasSuffix("error: mpv ended with status 3\n"))
    }

    @Test(
        "Wrong arguments are refused, and no file is written",
        arguments: [
            ("--from 9 -o -", "--from: 9 s is outside the film"),
            ("-o in.mp4", "a preview goes to a pipe"),
            ("-o out.nut", "a preview goes to a pipe"), ("--player vlc", "Use mpv or ffplay"),
        ])
    func refusals(options: String, message: String) throws {
        let before = try workspace.bytes("in.mp4")
        let outcome = try workspace.halation("preview in.mp4 \(options)")
        #expect(outcome.status == 2 && outcome.errors.contains(message), "\(outcome.errors)")
        #expect(try workspace.bytes("in.mp4") == before && !workspace["out.nut"].exists)
    }

    @Test("A saved timeline or shader shows without a restart, and a broken one keeps the last")
    func reloading() throws {
        func save(_ color: String) throws {
            try workspace.save("paint.glsl", "vec4 color(vec4 p) { return vec4(\(color), 1.0); }")
        }
        func film(_ effects: String) throws {
            try workspace.save(
                "film.json",
                #"{"output": {"size": "16x16"}, "clips": [{"color": "black", "effects": [\#(effects)]}]}"#
            )
        }
        try save("vec3(0.2)")
        try film(#""paint""#)
        let keeping = try player(
            "mpv",
            "ffmpeg -v error -i - -an -fps_mode passthrough -flush_packets 1 -pix_fmt gray -f rawvideo seen"
        )
        let process = try workspace.start("preview film.json --loop".words, environment: keeping)
        func sees(_ grey: Int) -> Bool {
            eventually {
                (try? workspace.bytes("seen"))?.last.map { abs(Int($0) - grey) <= 1 } == true
            }
        }
        #expect(sees(51))
        try save("vec3(oops)")
        #expect(eventually { process.errors.contains("paint.glsl:1: 'oops'") })
        #expect(sees(51))
        try save("vec3(0.4)")
        #expect(sees(102))
        try film(#""paint", "invert""#)
        #expect(sees(153))
        process.send(SIGINT)
        #expect(try process.wait().status == 130)
    }
}

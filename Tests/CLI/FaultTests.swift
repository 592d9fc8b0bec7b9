import HalationTestbed

struct FaultTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
        try workspace.makeClip("in.mp4", seconds: 2, sound: "0.5*sin(2000*PI*t)")
    }

    private var drafts: [String] { workspace.names.filter { $0.hasPrefix(".") } }

    @Test(
        "An output that cannot be written gives one line and a code, and harms no file",
        arguments: [
            ("halation $A --format mp4 -o /dev/full", "disk-full"),
            ("halation $A --format y4m -o - >/dev/full", "disk-full"),
            ("ulimit -f 8; halation $A -y -o old.mp4", "write-failed"),
            ("ulimit -f 8; halation $A -o new.y4m", "write-failed"),
            ("ulimit -f 1; halation $A --size 720p --range 0-0.1 -o new-%d.png", "write-failed"),
            ("halation $A -o nowhere/new.mp4", "write-failed"),
            // Not even the superuser can make a file there.
            ("halation $A -o /proc/new.mp4", "write-failed"),
            ("halation $A --format y4m -o - | head -c 1 >/dev/null", "write-failed"),
        ])
    func unwritable(line: String, code: String) throws {
        try workspace.write("old.mp4", "an earlier film")
        let outcome = try workspace.shell("A='render in.mp4 -q --report report.json'; \(line)")
        #expect(outcome.status == 1)
        #expect(
            outcome.errors.hasPrefix("error: ") && outcome.errors.count(where: \.isNewline) == 1)
        #expect(try workspace.reported("error.code") == .string(code))
        #expect(workspace.names == ["in.mp4", "old.mp4", "report.json"])
        #expect(try workspace.bytes("old.mp4") == Array("an earlier film".utf8))
    }

    /// Starts an export that would take hours, and waits until it has made a new draft.
    private func startEndless(to output: String) throws -> Subprocess {
        try workspace.write(
            "film.json", #"{"clips": [{"source": "in.mp4", "loop": true, "duration": 80000}]}"#)
        let process = try workspace.start(
            "render film.json --device cpu --threads 1 --progress json -o \(output)".words)
        while !process.errors.contains(#/"frame":[1-9]|error/#) { usleep(10_000) }
        return process
    }

    @Test(
        "The next run removes what a killed one left, and never what a running one writes",
        arguments: ["render in.mp4 --trim 0-0.1 -o next.mp4", "frame in.mp4 -o next.png"])
    func leftovers(next: String) throws {
        let running = try startEndless(to: "running.mp4")
        running.send(SIGSTOP)
        let kept = drafts
        let killed = try startEndless(to: "killed.mp4")
        killed.send(SIGKILL)
        #expect(try killed.wait().status == 128 + SIGKILL)
        // Each run has its draft, and the file that it locks.
        #expect(kept.count == 2 && drafts.count == 4 && !workspace["killed.mp4"].exists)
        #expect(try workspace.shell("halation \(next)").status == 0)
        #expect(drafts == kept)
        running.send(SIGKILL)
        _ = try running.wait()
    }

    @Test(
        "A source that goes away during the export is named, and no file is left",
        arguments: [true, false])
    func vanishing(isDeleted: Bool) async throws {
        let late = try workspace.write("late.mp4", bytes: workspace.bytes("in.mp4"))
        let engine = try TestDevice.quickest.engine()
        let film = try await engine.build(
            Timeline(clips: [Clip(source: workspace["in.mp4"]), Clip(source: late)]))
        let error = try await failure {
            try await engine.export(film, to: workspace["out.mp4"]) { _ in
                _ = isDeleted ? unlink(late.path) : truncate(late.path, 0)
            }
        }
        #expect(error.code == .unreadableFile)
        #expect(error.message.contains(isDeleted ? "no such file" : "has changed"))
        #expect(error.file == late.displayPath)
        #expect(workspace.names.filter { $0 != "late.mp4" } == ["in.mp4"])
    }

    @Test("No home is needed", arguments: ["unset HOME", "export HOME=/proc/none"])
    func homeless(setting: String) throws {
        let outcome = try workspace.shell(
            "unset XDG_CACHE_HOME XDG_CONFIG_HOME; \(setting); "
                + "halation render in.mp4 -q --trim 0-0.2 --effect contrast -o out.y4m")
        #expect(outcome.status == 0 && outcome.errors.isEmpty)
        #expect(try workspace.frameNumbers("out.y4m") == Array(0..<6))
    }
}

import HalationCache
import HalationTestbed

/// Outputs on odd disks and under odd names, and sources that change.
struct OutputSafetyTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
        try workspace.makeClip("in.mp4", seconds: 0.1)
    }

    @Test("An output gets its name on a disk with mandatory locks, no links and a plain rename")
    func poorDisk() throws {
        let source = Workspace.project.appending(path: "Tests/PoorDisk/poor_disk.c")
        try workspace.run(["cc", "-shared", "-fPIC", source.path, "-o", "disk.so"])
        let disk = ["LD_PRELOAD": workspace["disk.so"].path]
        let outcome = try workspace.halation(
            "render in.mp4 --no-cache -o out.mp4", environment: disk)
        #expect(outcome.status == 0, "\(outcome.errors)")
        #expect(try workspace.frameNumbers("out.mp4") == [0, 1, 2])
        #expect(!workspace.names.contains { $0.hasPrefix(".") })
    }

    @Test("--force keeps a file's mode", arguments: ["600", "664", "444"])
    func mode(mode: String) throws {
        try workspace.write("out.mp4", "old")
        try workspace.run(["chmod", mode, "out.mp4"])
        #expect(try workspace.halation("render in.mp4 --force -o out.mp4").status == 0)
        #expect(try workspace.run("stat -c %a out.mp4".words).output.trimmed == mode)
    }

    @Test("Names that are not UTF-8 work as files, as folders and as outputs")
    func legacyNames() throws {
        let script = #"""
            set -e; name=$(printf 'caf\351'); mkdir "$name"; cp in.mp4 "$name/$name.mp4"
            "$0" render "$name" "$name/$name.mp4" --no-cache -o "$name/$name.y4m"
            cd "$name"; "$0" probe "$name.y4m"; mv "$name.y4m" ../out.y4m; cd ..; rm -r "$name"
            """#
        try workspace.run(["sh", "-c", script, Workspace.halation.path])
        #expect(try workspace.frameNumbers("out.y4m") == [0, 1, 2, 0, 1, 2])
    }

    @Test(
        "A source that is replaced during an export is an error, and one whose mode changes is not")
    func replacedSource() async throws {
        try workspace.makeClip("new.mp4", seconds: 0.2)
        let timeline = Timeline(clips: [Clip(source: workspace["in.mp4"])])
        func export(running command: String) async throws {
            try await workspace.exportCaching(timeline, to: "out.y4m") { _ in
            } progress: { [workspace] in
                if $0.frame == 0 { _ = try? workspace.run(command.words) }
            }
        }
        let error = try await failure { try await export(running: "mv new.mp4 in.mp4") }
        #expect(error.message.contains("has changed") && !workspace["out.y4m"].exists)
        try await export(running: "chmod 600 in.mp4")
    }

    @Test(
        "The cache sees a change that keeps a file's size and its time",
        arguments: [5 << 20, 80 << 20])
    func hiddenChange(size: Int) throws {
        try workspace.run("truncate -s \(size) large".words)
        try workspace.run("touch -d @1700000000 large".words)
        let before = try Digest(file: workspace["large"])
        // A change is timed by a clock that ticks every few milliseconds, and this waits for one.
        let query = "stat -c %z large".words
        let changeTime = try workspace.run(query).output
        repeat {
            try workspace.run("dd if=in.mp4 of=large bs=1K seek=1500 conv=notrunc".words)
            try workspace.run("touch -d @1700000000 large".words)
        } while try workspace.run(query).output == changeTime
        #expect(try Digest(file: workspace["large"]) != before)
    }
}

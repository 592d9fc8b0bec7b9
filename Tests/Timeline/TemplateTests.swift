import HalationTestbed

/// Timelines that a batch fills in for each row of a table.
struct TemplateTests {
    private let workspace: Workspace

    init() throws {
        workspace = try Workspace()
        try workspace.makeClip("plain.mov", rate: 25, seconds: 1)
        try workspace.write("rows.csv", "id\nx\n")
    }

    @discardableResult
    private func render(_ arguments: String) throws -> Subprocess.Outcome {
        let run = try workspace.halation("render --data rows.csv \(arguments)")
        try #require(run.status == 0, "\(run.errors)")
        return run
    }

    @Test("Each output of a batch keeps its own trim")
    func trims() throws {
        try render("plain.mov --trim 0-0.08 -o a{{id}}.mkv --trim 0.2-0.32 -o b{{id}}.mkv")
        #expect(try workspace.frameNumbers("ax.mkv") == [0, 1])
        #expect(try workspace.frameNumbers("bx.mkv") == [5, 6, 7])
    }

    @Test("An edit in a batch plays the frames that its timecodes name, and keeps its warnings")
    func edit() throws {
        try workspace.ffmpeg("-i plain.mov -c copy -timecode 01:00:00:00 a.mov")
        let otio = OTIO(rate: 25)
        let glow = #""effects": [{"OTIO_SCHEMA": "Effect.1", "name": "glow"}]"#
        try workspace.write(
            "cut.otio", otio.timeline([otio.track([otio.clip("a.mov", 90_005..<90_008, glow)])]))
        let run = try render("cut.otio -o {{id}}.mkv")
        #expect(try workspace.frameNumbers("x.mkv") == [5, 6, 7])
        #expect(run.errors.contains("other editors' effects are left out"))
    }

    @Test("Blank lines may come before a table's first line", arguments: ["", "sep=;\r"])
    func blankLines(hint: String) throws {
        try workspace.write("rows.csv", "\r\r\r\(hint)id;end\rx;y\r")
        try render("plain.mov --trim 0-0.08 -o {{id}}{{end}}.mkv")
        #expect(workspace["xy.mkv"].exists)
    }
}

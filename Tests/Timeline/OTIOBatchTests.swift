import HalationTestbed

struct OTIOBatchTests {
    @Test("An edit in a batch plays the frames that its timecodes name, and keeps its warnings")
    func edit() throws {
        let workspace = try Workspace()
        try workspace.makeClip("plain.mov", rate: 25, seconds: 1)
        try workspace.write("rows.csv", "id\nx\n")
        try workspace.ffmpeg("-i plain.mov -c copy -timecode 01:00:00:00 a.mov")
        let otio = OTIO(rate: 25)
        let glow = #""effects": [{"OTIO_SCHEMA": "Effect.1", "name": "glow"}]"#
        try workspace.write(
            "cut.otio", otio.timeline([otio.track([otio.clip("a.mov", 90_005..<90_008, glow)])]))
        let run = try workspace.halation("render --data rows.csv cut.otio -o {{id}}.mkv")
        #expect(try workspace.frameNumbers("x.mkv") == [5, 6, 7])
        #expect(run.errors.contains("other editors' effects are left out"))
    }
}

import HalationTestbed

struct ProbeTimeTests {
    @Test("`probe` shows a Broadcast WAV's time reference, which counts samples from midnight")
    func timeOfDay() throws {
        let workspace = try Workspace()
        try workspace.ffmpeg(
            Workspace.sound("0", seconds: 0.1),
            "-write_bext 1 -metadata time_reference=\(48_000 * 36_004 + 24_000) in.wav")
        #expect(try workspace.halation("probe in.wav").output.contains("10:00:04.500"))
        let facts = try JSON(parsing: workspace.halation("probe in.wav --json").output)
        #expect(facts["timeOfDay"] == 36_004.5.json)
    }
}

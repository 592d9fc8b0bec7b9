import HalationTestbed

struct TimecodeTests {
    @Test(
        "Drop frame leaves out two labels in nine minutes of ten",
        arguments: [
            ("00:00:59;29", 1_799), ("00:01:00;02", 1_800), ("00:10:00;00", 17_982),
            ("01:00:00;00", 107_892),
            ("01:00:00:00", 108_000),
        ])
    func labels(text: String, frame: Int) throws {
        let timecode = try #require(Timecode(text, rate: Rational(30_000, 1_001)))
        #expect(timecode.frame == frame && timecode.description == text)
    }

    @Test(
        "Every label reads back as its frame",
        arguments: [Rational(25), Rational(30_000, 1_001), Rational(60_000, 1_001)])
    func roundTrip(rate: Rational) {
        var random = SeededGenerator(seed: rate.numerator)
        for _ in 0..<500 {
            let timecode = Timecode(
                frame: .random(in: 0..<2_000_000, using: &random), rate: rate, isDropFrame: true)
            #expect(Timecode(timecode.description, rate: rate) == timecode)
        }
    }

    @Test(
        "A source's timecode shows in probe", arguments: ["in.mov", "in.mp4", "in.mxf", "in.mkv"])
    func probed(name: String) throws {
        let workspace = try Workspace()
        try workspace.makeClip(name, rate: 25, seconds: 0.2, options: "-timecode 10:02:03:04")
        #expect(try workspace.halation("probe \(name) --json").output.contains(#""10:02:03:04""#))
    }
}

import HalationTestbed

struct StretchedSoundTests {
    /// Sound is stretched in pieces of 4 s, and 95 frames end 2,000 samples short of one.
    @Test("An effect that reads ahead may reach past the last piece of a clip at another speed")
    func effectReadsPastEnd() async throws {
        let workspace = try Workspace()
        try workspace.ffmpeg(Workspace.sound("0.3*sin(2000*PI*t)", seconds: 9), "in.wav")
        var clip = Clip(source: workspace["in.wav"])
        (clip.speed, clip.duration) = (2, Rational(95, 24))
        clip.audioEffects = [Effect("denoise")]
        try await workspace.export(Timeline(output: Output(fps: 24), clips: [clip]), to: "out.wav")
        let sound = try workspace.samples("out.wav").map { abs($0.x) }
        try #require(sound.count == 190_000)
        #expect(abs((sound[184_000..<188_000].max() ?? 0) - 0.3) < 0.03)
    }
}

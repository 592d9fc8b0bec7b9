import HalationTestbed

/// What effects hear of the film's sound.
struct HearingTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    /// The pixels of a film's top row at 3 s, over a sound that an expression gives.
    private func row(_ glsl: String, hearing sound: String) async throws -> [SIMD3<Double>] {
        try workspace.ffmpeg(
            Workspace.sound("\(sound)|\(sound)", seconds: 4), "-c:a pcm_f32le in.wav")
        var clip = Clip(color: .black, duration: 4)
        clip.effects = [try Effect(glsl: glsl, in: workspace)]
        let film = Timeline(
            output: Output(size: Resolution(width: 512, height: 2)), clips: [clip],
            layers: [Clip(source: workspace["in.wav"])])
        let engine = try TestDevice.quickest.engine()
        let bytes = try await engine.frame(of: engine.build(film), at: 3).rgba()
        return (0..<512).map { x in SIMD3(bytes[4 * x..<4 * x + 3].map { Double($0) / 255 }) }
    }

    @Test("A band's level is the amplitude of the sine in it")
    func bands() async throws {
        let levels = try await row(
            """
            uniform float bass; // [audio 40-120]
            uniform float middle; // [audio 500-2000]
            uniform float treble; // [audio 5000-20000]
            vec4 color(vec4 pixel) { return vec4(bass, middle, treble, 1); }
            """, hearing: "0.6*sin(160*PI*t)+0.2*gt(t,2.5)*sin(2000*PI*t)")[0]
        let gaps = levels - [0.6, 0.2, 0]
        #expect(max(gaps.max(), -gaps.min()) < 0.01)
    }

    @Test("The spectrum has the Web Audio analyser's decibels, and the wave below them")
    func spectrum() async throws {
        let row = try await row(
            """
            uniform sampler2D sound; // [spectrum]
            vec4 effect(vec2 uv) {
                return vec4(texture(sound, vec2(uv.x, 0.25)).r, 20.0 * texture(sound, vec2(uv.x, 0.75)).r - 9.5, 0, 1);
            }
            """, hearing: "0.01*sin(6000*PI*t)")
        // 3 kHz is step 128 of 2048 at 48 kHz. Blackman's window leaves 0.42 of half the amplitude.
        let height = (20 * log10(0.01 * 0.21) + 100) / 70
        let crest = try #require(row.map(\.y).max())
        #expect(abs(row[128].x - height) < 0.01)
        #expect(row[100].x == 0)
        #expect(abs(crest - 0.6) < 0.01)
    }
}

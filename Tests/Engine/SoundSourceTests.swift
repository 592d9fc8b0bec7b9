import HalationTestbed

struct SoundSourceTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    @Test("A clip without sound is silent, and a film without any has no sound track")
    func missingSound() async throws {
        let mute = Clip(source: try workspace.makeClip("mute.mp4", seconds: 0.5))
        let loud = Clip(source: try workspace.makeClip("loud.mp4", seconds: 0.5, sound: "0.5"))
        let sound = try await workspace.mix(Timeline(clips: [mute, loud, mute]))
        #expect(sound.count == 72_000)
        #expect(sound.left(0, 0.5).peak == 0)
        #expect(sound.error(0.6, 0.9) { _ in 0.5 } < 0.02)
        #expect(sound.left(1, 1.5).peak == 0)

        let dropped = loud.changing { $0.audio = false }
        try await workspace.export(Timeline(clips: [mute, dropped]), to: "out.mp4")
        #expect(try workspace.facts("out.mp4", stream: "a:0")["codec_name"] == nil)
        #expect(try workspace.facts("out.mp4")["codec_name"] == "h264")
    }

    @Test(
        "A trim starts on its very sample, also after a seek",
        arguments: [
            ("in.wav", 48_000), ("in.wav", 44_100), ("in.flac", 44_100), ("in.mka", 48_000),
        ])
    func exactTrim(name: String, rate: Int) async throws {
        try workspace.ffmpeg(
            Workspace.sound("0.5*sin(2*PI*997*t)", seconds: 4, rate: rate),
            name == "in.mka" ? "-c:a flac" : "", name)
        let start = Rational(150_001, 48_000)
        let clip = Clip(source: workspace[name], in: start, out: start + 0.2)
        let sound = try await workspace.mix(Timeline(clips: [clip]))
        #expect(sound.count == 9_600)
        // To be a hundredth of a sample out would make an error of 0.00065.
        #expect(sound.error(0, 0.2) { 0.5 * sine(997, at: start.seconds + $0) } < 0.0005)
    }

    @Test("Mono at 44.1 kHz and the centre of 5.1 keep their pitch, and get their levels")
    func ratesAndLayouts() async throws {
        let (picture, tone) = (Workspace.numbered(seconds: 1), "0.5*sin(2*PI*1000*t)")
        try workspace.ffmpeg(
            picture, Workspace.sound(tone, seconds: 1, rate: 44_100), "-c:a pcm_s16le mono.mov")
        try workspace.ffmpeg(
            picture, Workspace.sound("0|0|\(tone)|0|0|0", seconds: 1) + ":c=5.1(side)",
            "-c:a ac3 centre.mkv")
        let sound = try await workspace.mix(
            Timeline(clips: ["mono.mov", "centre.mkv"].map { Clip(source: workspace[$0]) }))
        #expect(sound.count == 96_000)
        #expect(sound.prefix(48_000).allSatisfy { $0.x == $0.y })
        // An AC-3 decoder fills silent channels with dither, each with its own.
        #expect(sound.allSatisfy { Double(abs($0.x - $0.y)) <= soundStep })
        for (start, level) in [(0.1, 0.5), (1.1, 0.5 / 2.0.squareRoot())] {
            #expect(abs(sound.left(start, start + 0.8).frequency - 1_000) < 2)
            #expect(abs(sound.left(start, start + 0.8).amplitude(at: 1_000) - level) < 0.003)
        }
    }

    @Test("AAC's lead-in does not add up over three generations")
    func leadIn() async throws {
        try workspace.makeClip("0.mp4", seconds: 1, sound: "0.5*sin(2*PI*1000*t)*gte(t,0.5)")
        for generation in 1...3 {
            let clip = Clip(source: workspace["\(generation - 1).mp4"])
            try await workspace.export(Timeline(clips: [clip]), to: "\(generation).mp4")
        }
        let onset = try #require(workspace.samples("3.mp4").firstIndex { $0.x > 0.1 })
        #expect(abs(onset - 24_002) <= 48)
        #expect(try workspace.facts("3.mp4", stream: "a:0")["duration"] == "1.000000")
    }

    @Test("A gap in the timestamps is silence, and what follows keeps its time")
    func gap() async throws {
        try workspace.ffmpeg(
            Workspace.sound("t/2", seconds: 1.5) + ":n=4800",
            "-af aselect='not(between(t,0.45,0.95))' -c:a pcm_f32le in.nut")
        let sound = try await workspace.mix(Timeline(clips: [Clip(source: workspace["in.nut"])]))
        #expect(sound.error(0, 1.5) { (0.5..<1).contains($0) ? 0 : $0 / 2 } <= soundStep)
    }

    @Test("Cuts do not click")
    func cuts() async throws {
        let tone = try workspace.soundClip("in.wav", "0.8*sin(2*PI*100*t)", seconds: 1)
        // Each starts and ends at a crest or a trough.
        let clips = [0.0025, 0.5075, 0.2025].map { (start: Time) in
            tone.changing { ($0.in, $0.duration) = (start, 0.1) }
        }
        let sound = try await workspace.mix(
            Timeline(clips: [.silence(0.1)] + clips + [.silence(0.1)]))
        #expect(sound.left().peak > 0.79)
        #expect(sound.left().steepest < 0.02)
    }

    @Test("A source that is split and joined again plays on without a seam")
    func split() async throws {
        let tone = try workspace.soundClip("in.wav", "0.8*sin(2*PI*997*t)", seconds: 1)
        // At this rate a frame is 1,601.6 samples.
        let fps = Rational(30_000, 1_001)
        let clips = (1...8).map { frame in
            tone.changing { ($0.in, $0.duration) = (Rational(frame) / fps, 1 / fps) }
        }
        let sound = try await workspace.mix(Timeline(output: Output(fps: fps), clips: clips))
        #expect(sound.error(0, 1) { 0.8 * sine(997, at: $0 + 1_602.0 / 48_000) } <= soundStep)
    }

    @Test("A clip plays the track that it names, and else the default one")
    func tracks() async throws {
        try workspace.ffmpeg(
            Workspace.sound("0.25", seconds: 0.2), Workspace.sound("0.5", seconds: 0.2),
            "-map 0 -map 1 -disposition:0 0 -disposition:1 default -c:a flac in.mka")
        for (track, level) in [(nil, 0.5), (0, 0.25), (1, 0.5)] {
            let clip = Clip(source: workspace["in.mka"]).changing { $0.audioTrack = track }
            let sound = try await workspace.mix(Timeline(clips: [clip]))
            #expect(sound.error(0, 0.2) { _ in level } <= soundStep)
        }
    }
}

import HalationTestbed

struct SoundMixTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    @Test("A hundred layers add up, each from its own start")
    func layers() async throws {
        let level = try workspace.soundClip("in.wav", "1/128", seconds: 1)
        let layers = (0..<100).map { index in level.changing { $0.at = Rational(index % 2, 10) } }
        let sound = try await workspace.mix(Timeline(clips: [.silence(0.2)], layers: layers))
        #expect(sound.error(0, 0.1) { _ in 50 / 128 } == 0)
        #expect(sound.error(0.103, 0.2) { _ in 100 / 128 } == 0)
    }

    @Test("A layer that starts before the film is joined on its way")
    func earlyLayer() async throws {
        let layer = try workspace.soundClip("in.wav", "t/2", seconds: 2).changing { $0.at = -1.5 }
        let sound = try await workspace.mix(Timeline(clips: [.silence(0.5)], layers: [layer]))
        #expect(sound.error(0, 0.5) { ($0 + 1) / 2 } <= soundStep)
    }

    @Test("Volume follows its keyframes, and one that holds does not click")
    func keyframes() async throws {
        var clip = try workspace.soundClip("in.wav", "0.5", seconds: 1)
        clip.volume = Animated(keyframes: [
            Keyframe(at: 0, value: 0), Keyframe(at: 0.5, value: 1.5, ease: .hold),
            Keyframe(at: 0.8, value: 0.5),
        ])
        let sound = try await workspace.mix(Timeline(clips: [.silence(0.1), clip]))
        #expect(sound.error(0.103, 0.897) { min($0 - 0.1, 0.5) * 1.5 } <= soundStep)
        #expect(sound.error(0.9, 1.1) { _ in 0.25 } == 0)
        #expect(sound.left().steepest < 0.006)
    }

    @Test("Fades are linear, and that of a layer ends with the film")
    func fades() async throws {
        let layer = try workspace.soundClip("in.wav", "0.5", seconds: 2).changing {
            ($0.fadeIn, $0.fadeOut) = (0.2, 0.4)
        }
        let sound = try await workspace.mix(Timeline(clips: [.silence(1)], layers: [layer]))
        #expect(sound.error(0, 1) { 0.5 * min($0 / 0.2, 1, (1 - $0) / 0.4) } < 2 * soundStep)
    }

    @Test("A transition cross-fades at equal power")
    func crossFade() async throws {
        let first = try workspace.soundClip("left.wav", "0.5|0", seconds: 0.6)
        var second = try workspace.soundClip("right.wav", "0|0.5", seconds: 0.6)
        second.transition = Transition("dissolve", duration: 0.4)
        let sound = try await workspace.mix(Timeline(clips: [first, second]))
        #expect(sound.count == 38_400)
        #expect(sound.error(0.2, 0.59) { 0.5 * cos(($0 - 0.2) / 0.4 * .pi / 2) } < 2 * soundStep)
        #expect(sound.allSatisfy { abs(hypot($0.x, $0.y) - 0.5) < 0.0001 })
    }

    @Test("A layer ducks while the main clips sound, not while they only have a sound track")
    func ducking() async throws {
        // The voice is on the right, over a hum at −54 dBFS.
        let voice = try workspace.soundClip(
            "voice.wav", "0|sin(2*PI*200*t)*(0.003+0.3*between(t,0.5,1))", seconds: 2)
        let music = try workspace.soundClip("music.wav", "0.25|0", seconds: 2)
        let sound = try await workspace.mix(
            Timeline(clips: [voice], layers: [music.changing { $0.duck = 12 }, music]))
        #expect(sound.error(0, 0.39) { _ in 0.5 } == 0)
        #expect(sound.error(0.5, 1.2) { _ in 0.25 + 0.25 * pow(10, -12 / 20) } <= soundStep)
        #expect(sound.error(1.7, 2) { _ in 0.5 } == 0)
        #expect(sound.left().steepest < 0.0002)
    }

    @Test("A mix within full scale comes out to the bit, and on time")
    func transparency() async throws {
        try workspace.ffmpeg(
            Workspace.sound("2*random(0)-1|-1", seconds: 0.5), "-c:a pcm_s16le in.wav")
        let sound = try await workspace.mix(Timeline(clips: [Clip(source: workspace["in.wav"])]))
        #expect(try sound == workspace.samples("in.wav"))
    }

    @Test("A mix past full scale is turned down rather than clipped, and only there")
    func limiting() async throws {
        let tone = try workspace.soundClip(
            "in.wav", "sin(2*PI*50*t)*if(between(t,0.2,0.6),3,0.5)", seconds: 1)
        let sound = try await workspace.mix(Timeline(clips: [tone]))
        #expect(sound.error(0, 0.19) { 0.5 * sine(50, at: $0) } <= soundStep)
        #expect(sound.error(0.21, 0.6) { sine(50, at: $0) } < 0.001)
        #expect(sound.error(0.75, 1) { 0.5 * sine(50, at: $0) } <= soundStep)
    }

    @Test("A range sounds just as that part of the whole", arguments: [nil, -10.0])
    func range(loudness: Double?) async throws {
        let voice = try workspace.soundClip(
            "voice.wav", "sin(2*PI*200*t)*(0.3*between(t,2.1,2.3)+3*between(t,2.55,2.58))",
            seconds: 3.5)
        let sweep = try workspace.soundClip(
            "sweep.wav", "0.2*sin(2*PI*300*t*t)", seconds: 5, rate: 44_100)
        let layers = [
            sweep.changing { $0.duck = 9 }, sweep.changing { $0.reverse = true },
            sweep.changing { ($0.speed, $0.loop, $0.out) = (0.7, true, 1) },
        ]
        let timeline = Timeline(clips: [voice], layers: layers)
        let whole = try await workspace.mix(timeline) { $0.loudness = loudness }
        let part = try await workspace.mix(timeline) {
            ($0.start, $0.end, $0.loudness) = (Rational(79, 30), 3.2, loudness)
        }
        #expect(part.count == 27_200)
        #expect(part.left().peak > 0.2)
        #expect(zip(part.left(), whole.left(79 / 30, 3.2)).map(-).peak <= soundStep)
    }
}

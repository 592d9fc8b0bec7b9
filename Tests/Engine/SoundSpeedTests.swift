import HalationTestbed

struct SoundSpeedTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    @Test(
        "Another speed keeps the pitch, has the exact length, and stays with the picture",
        arguments: [0.1, 0.25, 0.5, 0.8, 1.5, 2, 5, 16] as [Rational])
    func speed(speed: Rational) async throws {
        // The tone grows loud where the film is 1 s old.
        let (start, rate) = (0.2, speed.doubleValue)
        let tone = try workspace.soundClip(
            "in.wav", "sin(2*PI*440*t)*if(gte(t,\(start + rate)),0.7,0.1)",
            seconds: start + 2 * rate + 0.2)
        let clip = tone.changing { ($0.in, $0.duration, $0.speed) = (0.2, 2, speed) }
        let sound = try await workspace.mix(Timeline(clips: [clip]))
        #expect(sound.count == 96_000)
        #expect(abs(sound.left(0.1, 0.7).frequency - 440) < 2)
        #expect(abs(sound.left(1.3, 1.9).frequency - 440) < 2)
        #expect(sound.left(0, 0.01).peak > 0.09)
        #expect(sound.left(1.99, 2).peak > 0.65)
        // Half a frame at 30 fps: the film's, or in slow motion the source's, which is longer.
        let onset = try #require(sound.firstIndex { $0.x > 0.4 })
        #expect(abs(Double(onset) / 48_000 - 1) < 1 / (60 * min(rate, 1)))
    }

    @Test(
        "In reverse, each sample is the source's from the other end",
        arguments: [("in.wav", 48_000), ("in.flac", 44_100), ("in.mka", 44_100)])
    func reverse(name: String, rate: Int) async throws {
        try workspace.ffmpeg(
            Workspace.sound("0.1*t*sin(2*PI*997*t)", seconds: 6, rate: rate),
            name == "in.mka" ? "-c:a flac" : "", name)
        let clip = Clip(source: workspace[name], in: 1, out: 5.5).changing { $0.reverse = true }
        let sound = try await workspace.mix(Timeline(clips: [clip]))
        #expect(sound.count == 216_000)
        let error = sound.error(0, 4.5) { time in
            let source = 5.5 - 1 / 48_000 - time
            return 0.1 * source * sine(997, at: source)
        }
        #expect(error < 0.0005)
    }

    @Test(
        "A long clip at another speed has no seam, no drift, and the same samples in any range",
        arguments: [(0.5, 110.0), (1.25, 440), (3, 1_003)] as [(Rational, Double)])
    func longClip(speed: Rational, pitch: Double) async throws {
        let rate = speed.doubleValue
        let tone = try workspace.soundClip(
            "in.wav", "sin(2*PI*\(pitch)*t)*if(gte(t,\(13 * rate)),0.8,0.4)", seconds: 14 * rate)
        let film = Timeline(clips: [tone.changing { $0.speed = speed }])
        let sound = try await workspace.mix(film)
        let peaks = stride(from: 0.1, to: 12.8, by: 0.01).map { sound.left($0, $0 + 0.01).peak }
        #expect(peaks.allSatisfy { abs($0 - 0.4) < 0.02 })
        #expect(sound.left(0.1, 12.8).steepest < 1.05 * 0.4 * 2 * .pi * pitch / 48_000)
        let onset = try #require(sound.firstIndex { $0.x > 0.6 })
        #expect(abs(Double(onset) / 48_000 - 13) < 1 / (60 * min(rate, 1)))
        let part = try await workspace.mix(film) { ($0.start, $0.end) = (11.5, 12.5) }
        #expect(part.left() == sound.left(11.5, 12.5))
    }

    @Test("A range of slow motion is the film's, also from a decoder that makes its own noise")
    func lossyRange() async throws {
        try workspace.ffmpeg("-f lavfi -i anoisesrc=d=7:a=0.3:seed=1 -c:a aac -b:a 32k in.m4a")
        let clip = Clip(source: workspace["in.m4a"]).changing { $0.speed = 0.5 }
        for film in [
            [clip],
            [
                Clip(timeline: Timeline(clips: [clip.changing { $0.speed = 1 }])).changing {
                    $0.speed = 0.5
                }
            ],
        ] {
            let whole = try await workspace.mix(Timeline(clips: film))
            for start in [5, 9] {
                let part = try await workspace.mix(Timeline(clips: film)) {
                    ($0.start, $0.end) = (Rational(start), Rational(start + 1))
                }
                let isSame = part.left() == whole.left(Double(start), Double(start + 1))
                #expect(isSame, "from \(start) s")
            }
        }
    }

    @Test("Reverse and speed go together")
    func fastReverse() async throws {
        let tones = try workspace.soundClip(
            "in.wav", "0.5*sin(2*PI*if(lt(t,1),300,700)*t)", seconds: 2)
        let clip = tones.changing { ($0.reverse, $0.speed) = (true, 2) }
        let sound = try await workspace.mix(Timeline(clips: [clip]))
        #expect(abs(sound.left(0.03, 0.47).frequency - 700) < 2)
        #expect(abs(sound.left(0.53, 0.97).frequency - 300) < 2)
    }

    @Test("A loop starts again on the sample nearest its frame, and does not click")
    func loop() async throws {
        let ramp = try workspace.soundClip("in.wav", "0.2+t", seconds: 0.7)
        // Four frames are 6,406.4 samples. The layer starts two frames before the film.
        let fps = Rational(30_000, 1_001)
        let layer = ramp.changing {
            ($0.in, $0.out, $0.loop, $0.at) = (0.1, 0.1 + 4 / fps, true, 0 - 32 / fps)
        }
        let sound = try await workspace.mix(
            Timeline(output: Output(fps: fps), clips: [.silence(30 / fps)], layers: [layer]))
        for frame in stride(from: -2.0, to: 30, by: 4) {
            let start = (frame * 1_601.6).rounded() / 48_000
            let error = sound.error(max(start + 0.003, 0), start + 0.13) { 0.3 + $0 - start }
            #expect(error <= soundStep, "from frame \(frame)")
        }
        #expect(sound.left().steepest < 0.005)
    }

    @Test("Each round of a loop at another speed is like the first")
    func fastLoop() async throws {
        let sweep = try workspace.soundClip("in.wav", "0.5*sin(2*PI*900*t*t)", seconds: 0.8)
        let clip = sweep.changing { ($0.speed, $0.loop, $0.duration) = (2, true, 1.2) }
        let sound = try await workspace.mix(Timeline(clips: [clip]))
        #expect(sound.left(0.01, 0.39).peak > 0.4)
        #expect(sound.left(0.01, 0.39) == sound.left(0.81, 1.19))
    }

    @Test("A frozen clip is silent")
    func freeze() async throws {
        let source = try workspace.makeClip("in.mp4", seconds: 0.5, sound: "0.5")
        let clip = Clip(source: source).changing { ($0.speed, $0.duration) = (0, 0.2) }
        #expect(try await workspace.mix(Timeline(clips: [clip])).left().peak == 0)
    }
}

import HalationTestbed

/// Sound effects against the formulas of their filters.
struct SoundEffectTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    /// An expression in `t` through a clip's effect.
    private func heard(
        _ wave: String, through effect: String, seconds: Double = 1
    ) async throws -> [Sound.Sample] {
        var clip = try workspace.soundClip("in.wav", wave, seconds: seconds)
        clip.audioEffects = [try Effect(parsing: effect)]
        return try await workspace.mix(Timeline(clips: [clip]))
    }

    private func decibels(_ gain: Double) -> Double { 20 * log10(gain) }

    /// A frequency as a share of another, after the warping of the bilinear transform.
    private func ratio(_ frequency: Double, to corner: Double) -> Double {
        tan(.pi * frequency / 48_000) / tan(.pi * corner / 48_000)
    }

    @Test("The passes are Butterworth's of second order, and eq is a peaking filter")
    func responses() async throws {
        let tones = [250.0, 1_000, 3_000]
        let wave = tones.map { "0.1*sin(\($0)*2*PI*t)" }.joined(separator: "+")
        func peaking(_ place: Double) -> Double {
            let (height, rest) = (pow(10, 9.0 / 40), 1 - place * place)
            return hypot(rest, place * height / 2) / hypot(rest, place / height / 2)
        }
        let formulas: [String: (Double) -> Double] = [
            "highpass:hz=1000": { $0 * $0 / hypot(1, $0 * $0) },
            "lowpass:hz=1000": { 1 / hypot(1, $0 * $0) },
            "eq:hz=1000,gain=9,q=2": peaking,
        ]
        for (effect, formula) in formulas {
            let sound = try await heard(wave, through: effect).left(0.4, 0.8)
            for tone in tones {
                let found = sound.amplitude(at: tone) / 0.1
                #expect(abs(decibels(found / formula(ratio(tone, to: 1_000)))) < 0.05, "\(effect)")
            }
        }
    }

    @Test("A compressor divides the decibels above its threshold by its ratio")
    func compressing() async throws {
        let effect = "compress:threshold=-30,ratio=4,gain=3,attack=50,release=50"
        let sound = try await heard("0.5*sin(2000*PI*t)", through: effect).left(0.6, 0.9)
        let level = decibels(0.5 / 2.0.squareRoot())
        let change = (level + 30) / 4 - (level + 30) + 3
        #expect(abs(decibels(sound.amplitude(at: 1_000) / 0.5) - change) < 0.2)
    }

    @Test("A gate lowers what is under its threshold, and nothing else")
    func gating() async throws {
        let sound = try await heard(
            "if(lt(t,1),0.005,0.3)*sin(2000*PI*t)", through: "gate:threshold=-30,reduction=20",
            seconds: 2)
        #expect(abs(decibels(sound.left(0.5, 0.9).amplitude(at: 1_000) / 0.005) + 20) < 0.5)
        #expect(abs(decibels(sound.left(1.5, 1.9).amplitude(at: 1_000) / 0.3)) < 0.1)
    }

    @Test("A de-esser lowers a hiss, and leaves a vowel")
    func deessing() async throws {
        let sound = try await heard(
            "0.5*sin(if(lt(t,1),200,8000)*2*PI*t)", through: "deess:amount=0.8", seconds: 2)
        #expect(abs(decibels(sound.left(0.5, 0.9).amplitude(at: 200) / 0.5)) < 0.5)
        #expect(decibels(sound.left(1.5, 1.9).amplitude(at: 8_000) / 0.5) < -3)
    }

    @Test("Denoising lowers the noise, and leaves a tone at its own time")
    func denoising() async throws {
        let wave = "0.002*(random(0)-0.5)+gte(t,1)*0.3*sin(2*PI*317*t)"
        let sound = try await heard(wave, through: "denoise", seconds: 2)
        let power = sound.left(0.4, 0.9).reduce(0) { $0 + $1 * $1 } / 24_000
        #expect(decibels((power * 12).squareRoot() / 0.002) < -8)
        #expect(sound.error(1.1, 1.9) { 0.3 * sine(317, at: $0) } < 0.01)
    }

    @Test("A range is the same samples as the whole film, across the filters' seams")
    func range() async throws {
        var clip = try workspace.soundClip(
            "in.wav", "0.4*sin(t*t*90)*sin(3*t)+0.01*random(0)", seconds: 12)
        clip.audioEffects = ["highpass", "denoise", "compress"].map { Effect($0) }
        var timeline = Timeline(clips: [clip])
        timeline.output.audioEffects = [Effect("gate"), Effect("lowpass")]
        let whole = try await workspace.mix(timeline)
        let part = try await workspace.mix(timeline) { ($0.start, $0.end) = (9.5, 11) }
        #expect(part == Array(whole[456_000..<528_000]))
    }

    @Test("A steady tone has no seam where fresh filters take over")
    func seam() async throws {
        let sound = try await heard("0.5*sin(2*PI*200*t)", through: "compress", seconds: 11)
        let difference = zip(sound.left(9.5, 10.5), sound.left(5.5, 6.5)).map(-)
        #expect(difference.peak <= 2 * soundStep)
    }

    @Test(
        "An effect or a value that is wrong is an error at its place",
        arguments: [
            ("hipass", "Did you mean \"highpass\"?"), ("highpass:hz=0", "10 to 20000"),
            ("eq:width=2", "width"), ("eq:hz=1;amovie", "hz"),
        ])
    func mistakes(effect: String, mention: String) throws {
        try workspace.ffmpeg(Workspace.sound("0", seconds: 0.1), "in.wav")
        try workspace.write(
            "film.json", #"{"clips": [{"source": "in.wav", "audioEffects": ["\#(effect)"]}]}"#)
        let errors = try workspace.halation("render film.json -o out.wav").errors
        #expect(errors.contains("clips[0].audioEffects[0]") && errors.contains(mention))
    }

    @Test("Each effect runs at both ends of each of its ranges")
    func extremes() async throws {
        for effect in SoundEffect.allCases {
            for isLow in [true, false] {
                let values = effect.parameters.map {
                    "\($0.name)=\(isLow ? $0.range.lowerBound : $0.range.upperBound)"
                }
                let sound = try await heard(
                    "0.1*sin(900*t)", through: effect.name + ":" + values.joined(separator: ","),
                    seconds: 0.2)
                #expect(sound.count == 9_600)
            }
        }
    }
}

import HalationTestbed

struct LoudnessTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    /// The integrated loudness of a file, by FFmpeg.
    private func loudness(_ name: String) throws -> Double {
        let log = try workspace.ffmpeg("-v info -i \(name) -af ebur128 -f null -").errors.words
        let label = try #require(log.lastIndex(of: "I:"))
        return try #require(Double(log[label + 1]))
    }

    @Test(
        "The sound is brought to its loudness",
        arguments: [(0.02, -14.0, "out.wav"), (0.9, -23, "out.mp4"), (0.001, -16, "out.wav")])
    func reachesTarget(level: Double, target: Double, output: String) async throws {
        let clip = try workspace.soundClip(
            "in.wav", "\(level)*sin(2*PI*440*t)*(0.7+0.3*sin(5*t))", seconds: 2)
        let timeline = Timeline(output: Output(size: Resolution(Size(32, 32))), clips: [clip])
        let report = try await workspace.export(timeline, to: output) { $0.loudness = target }
        #expect(try abs(loudness(output) - target) <= 0.5)
        #expect(report.warnings.isEmpty)
    }

    @Test("It gets there although the limiter takes back part of the gain")
    func limited() async throws {
        // Most of this sound's power is in beats, which the first gain takes to thrice full scale.
        let clip = try workspace.soundClip(
            "in.wav", "sin(2*PI*500*t)*(0.02+0.5*lt(mod(t,0.5),0.01))", seconds: 2)
        let sound = try await workspace.mix(Timeline(clips: [clip])) { $0.loudness = -10 }
        #expect(try abs(loudness("mix.wav") + 10) <= 0.5)
        #expect(abs(sound.left().peak - pow(10, -1 / 20)) < 0.001)
    }

    @Test(
        "Silence, and sound too sparse to get there, give a warning",
        arguments: [("0", "silent"), ("0.9*lt(mod(t,0.3),0.0005)", "peaks")])
    func warns(sound: String, cause: String) async throws {
        let clip = try workspace.soundClip("in.wav", sound, seconds: 1)
        let report = try await workspace.export(Timeline(clips: [clip]), to: "out.wav") {
            $0.loudness = -8
        }
        #expect(report.warnings.map { $0.message.contains(cause) } == [true])
    }

    @Test("So does a film with no sound track")
    func noTrack() async throws {
        let clip = Clip(source: try workspace.makeClip("in.mp4", seconds: 0.2))
        let report = try await workspace.export(Timeline(clips: [clip]), to: "out.mp4") {
            $0.loudness = -14
        }
        #expect(report.warnings.map { $0.message.contains("no sound") } == [true])
    }

    @Test("A loudness out of range is refused", arguments: [14, -4.9, -51, .nan, -.infinity])
    func range(target: Double) async throws {
        let error = try await failure {
            try await workspace.mix(Timeline(clips: [.silence(1)])) { $0.loudness = target }
        }
        #expect(error.code == .invalidSettings)
        #expect(error.message.contains("from -50 to -5 LUFS"))
        #expect(workspace.names.isEmpty)
    }

    @Test("Measuring a day of sound can be cancelled")
    func cancellation() async throws {
        let clip = try workspace.soundClip("in.wav", "0.5*sin(2*PI*440*t)", seconds: 1).changing {
            ($0.loop, $0.duration) = (true, 86_000)
        }
        let task = Task { [workspace] in
            try await workspace.mix(Timeline(clips: [clip])) { $0.loudness = -14 }
        }
        // Other tests keep the shared pool busy, so the clock runs on a thread of its own.
        let delay = try await onDedicatedThread("cancel") { [workspace] _ in
            // The output's working file appears just before the measuring starts.
            while workspace.names.count < 2 { usleep(10_000) }
            usleep(100_000)
            task.cancel()
            return ContinuousClock().measure { while workspace.names.count > 1 { usleep(10_000) } }
        }
        #expect(delay < .seconds(30))
        await #expect(throws: CancellationError.self) { try await task.value }
        #expect(workspace.names == ["in.wav"])
    }

    @Test(
        "Loudness holds true peaks at -1 dBTP, also through a lossy codec",
        arguments: ["out.wav", "out.m4a", "out.opus"])
    func truePeaks(name: String) async throws {
        try workspace.ffmpeg(
            "-f lavfi -i anoisesrc=d=2:a=0.5:seed=1:r=48000,volume='if(lt(mod(t,0.5),0.05),1,0.15)':eval=frame",
            "-ac 2 in.wav")
        try await workspace.export(Timeline(clips: [Clip(source: workspace["in.wav"])]), to: name) {
            $0.loudness = -10
        }
        let text = try workspace.run("ffmpeg -i \(name) -af ebur128=peak=true -f null -".words)
            .errors
        let peak = try #require(
            text.firstMatch(of: #/ Peak: +(\S+) dBFS/#).flatMap { Double($0.1) })
        #expect((-2.5)...(-1) ~= peak)
    }
}

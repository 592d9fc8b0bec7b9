import HalationTestbed

/// Speeds that change, and frames that are blended.
struct RetimingTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    /// From a speed of 2 to 0.5 over a second.
    private static let ramp = [Keyframe(at: 0, value: 2.0), Keyframe(at: 1, value: 0.5)]

    private static func distance(after time: Double) -> Double {
        time < 1 ? 2 * time - 0.75 * time * time : 1.25 + (time - 1) / 2
    }

    @Test("A ramp shows the frame at the integral of its speed", arguments: [false, true])
    func integral(isReversed: Bool) async throws {
        var clip = Clip(source: try workspace.makeClip("in.mp4", seconds: 2), in: 0.2)
        (clip.speedKeyframes, clip.duration, clip.reverse) = (Self.ramp, 1.5, isReversed)
        try await workspace.export(Timeline(clips: [clip]), to: "out.y4m")
        let found = try workspace.frameNumbers("out.y4m")
        #expect(found.count == 45)
        for (frame, shown) in found.enumerated() {
            let ends: [Double] = [frame, frame + 1].map {
                30 * Self.distance(after: Double($0) / 30)
            }
            let start: Double = 6 + (isReversed ? 45 - ends[1] : ends[0])
            let middle: Double = start + min(ends[1] - ends[0], 1) / 2
            // Times are kept to a microsecond, so at the very edge between two either will do.
            let allowed = Int(middle - 1e-4)...Int(middle + 1e-4)
            #expect(allowed.contains(shown))
        }
    }

    @Test("A ramp of one speed is that speed, whatever its ease", arguments: [0.25, 1, 3])
    func steady(speed: Double) async throws {
        var plain = Clip(source: try workspace.makeClip("in.mp4", seconds: 0.6))
        var ramped = plain
        plain.speed = try #require(Rational(rounding: speed))
        ramped.speedKeyframes = [
            Keyframe(at: 0, value: speed, ease: .smooth), Keyframe(at: 0.1, value: speed),
        ]
        try await workspace.export(Timeline(clips: [plain]), to: "a.y4m")
        try await workspace.export(Timeline(clips: [ramped]), to: "b.y4m")
        #expect(try workspace.frameNumbers("a.y4m") == workspace.frameNumbers("b.y4m"))
    }

    @Test("Sound follows a ramp at its own pitch, the same in any range")
    func sound() async throws {
        // Its level tells the source's time.
        var clip = try workspace.soundClip("in.wav", "t/2*sin(2*PI*440*t)", seconds: 1.6)
        clip.speedKeyframes = Self.ramp
        let sound = try await workspace.mix(Timeline(clips: [clip]))
        #expect(sound.count == 81_600)
        for time in [0.2, 0.5, 0.9, 1.4] {
            let around = sound.left(time - 0.03, time + 0.03)
            #expect(abs(around.frequency - 440) < 5)
            #expect(abs(around.peak - Self.distance(after: time + 0.03) / 2) < 0.015)
        }
        let part = try await workspace.mix(Timeline(clips: [clip])) {
            ($0.start, $0.end) = (1, 1.5)
        }
        #expect(part == Array(sound[48_000..<72_000]))
    }

    @Test("A ramp that runs past its source is an error")
    func overrun() async throws {
        var clip = Clip(source: try workspace.makeClip("in.mp4", seconds: 1))
        clip.speedKeyframes = Self.ramp
        let error = try await failure {
            try await workspace.export(Timeline(clips: [clip]), to: "out.y4m")
        }
        #expect(error.place == "clips[0].speed")
    }

    @Test("Blending mixes the two nearest frames by time, and none from past the clip's end")
    func blending() async throws {
        try workspace.ffmpeg(
            "-f lavfi -i color=s=16x16:r=30:d=0.2,format=yuv420p,geq=40+40*N:128:128 -c:v ffv1 in.mkv"
        )
        var clip = Clip(source: workspace["in.mkv"], out: 0.1)
        (clip.speed, clip.retime) = (0.25, .blend)
        try await workspace.export(Timeline(clips: [clip]), to: "out.y4m")
        let found = try workspace.pixels("out.y4m", as: "gray", filter: "extractplanes=y,crop=1:1")
        #expect(found == [40, 50, 60, 70, 80, 90, 100, 110, 120, 120, 120, 120])
    }

    @Test("OpenTimelineIO carries ramps, masks and the rest")
    func carried() throws {
        try workspace.makeClip("in.mp4", seconds: 1)
        try workspace.write(
            "film.json",
            """
            {"clips": [{"source": "in.mp4", "duration": 2, "retime": "blend", "stabilize": {"smoothing": 2},
                        "speed": [{"at": 0, "value": 0.5}, {"at": 1, "value": 0.25}],
                        "sourceColor": {"camera": "vlog"}, "mask": {"matte": "in.mp4"}}],
             "layers": [{"adjustment": true, "duration": 1, "effects": [{"name": "sepia", "mask": {"shape": "ellipse"}}]}]}
            """)
        try workspace.halation("convert film.json film.otio")
        let films = try ["film.json", "film.otio"].map { try Timeline(contentsOf: workspace[$0]) }
        #expect(films[0].clips.map(\.speedKeyframes) == films[1].clips.map(\.speedKeyframes))
        #expect(films[0].layers == films[1].layers)
        var clip = try #require(films[1].clips.first)
        clip.speed = 1
        #expect(films[0].clips == [clip])
    }
}

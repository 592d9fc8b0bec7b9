import HalationTestbed

struct CompositionTests {
    private func scene(_ configure: (inout Timeline, Clip) -> Void) throws -> Scene {
        var scene = Scene(size: Size(24, 16))
        let clip = scene.clip(try Frame.noise())
        configure(&scene.timeline, clip)
        return scene
    }

    @Test(
        "A clip's length rounds with halves up, to at least one frame",
        arguments: [("0.05", 2), ("0.049", 1), ("0.001", 1), ("2.5", 75)])
    func lengths(out: String, frames: Int) throws {
        #expect(
            try scene { timeline, clip in timeline.clips = [clip.changing { $0.out = Time(out) }] }
                .composition().frameCount == frames)
    }

    @Test("Speed, a freeze, reverse and a loop choose their source times")
    func clocks() throws {
        let changes: [(inout Clip) -> Void] = [
            { $0.speed = 2 }, { ($0.speed, $0.out, $0.duration) = (0, nil, 0.1) },
            { $0.reverse = true },
            { ($0.loop, $0.duration) = (true, 0.2) },
        ]
        let composition = try scene { timeline, clip in
            timeline.clips = changes.map {
                clip.changing { ($0.in, $0.out) = (1, Rational(34, 30)) }.changing($0)
            }
        }.composition()
        let shown = composition.picture.clips.map { clip in
            (0..<clip.frames.count).map { (clip.clock.cutoff($0) * 30).roundedDown }
        }
        #expect(shown == [[30, 32], [30, 30, 30], [33, 32, 31, 30], [30, 31, 32, 33, 30, 31]])
    }

    @Test("A transition shortens the film, and segments count from each clip's start")
    func segments() throws {
        let composition = try scene { timeline, clip in
            timeline.clips = [
                clip, clip.changing { $0.transition = Transition("dissolve", duration: 1) },
            ]
        }.composition()
        #expect(composition.clipFrames == [0..<300, 270..<570])
        #expect(
            composition.picture.segments.map(\.frames) == [
                0..<240, 240..<270, 270..<300, 300..<510, 510..<570,
            ])
    }

    @Test("A transition that is longer than its clips is an error that names them")
    func longTransition() throws {
        let scene = try scene { timeline, clip in
            timeline.clips = [
                clip.changing { $0.out = 1 },
                clip.changing { $0.transition = Transition("dissolve", duration: 2) },
            ]
        }
        let error = try failure(of: scene.composition)
        #expect(error.place == "clips[1].transition")
        #expect(error.message.contains("clips[0] (source0.mp4) and clips[1] (source0.mp4)"))
    }

    @Test("A layer starts from the film's start, its end or its clip, and is cut off with the film")
    func layers() throws {
        let composition = try scene { timeline, clip in
            timeline.clips = [clip, clip.changing { ($0.id, $0.out) = ("second", 4) }]
            timeline.layers = [
                clip.changing { $0.at = 1 }, clip.changing { $0.at = -2 },
                clip.changing { ($0.at, $0.attach) = (0.5, "second") },
            ]
        }.composition()
        #expect(
            composition.picture.clips.dropFirst(2).map(\.frames) == [
                30..<330, 360..<420, 315..<420,
            ])
    }

    @Test("An `out` past the end is clamped with a warning, and an `in` past it is an error")
    func pastTheEnd() throws {
        let clamped = try scene { timeline, clip in timeline.clips = [clip.changing { $0.out = 12 }]
        }.composition()
        #expect(clamped.duration == 10)
        #expect(clamped.warnings.map(\.place) == ["clips[0].out"])
        #expect(
            try failure(
                of: scene { timeline, clip in timeline.clips = [clip.changing { $0.in = 10 }] }
                    .composition
            ).place == "clips[0].in")
    }

    @Test(
        "A rate within 1% of a standard one snaps to the nearest",
        arguments: [
            (Rational(29.97), Rational(30_000, 1_001)), (Rational(30.027), Rational(30)),
            (Rational(23.98), Rational(24_000, 1_001)), (Rational(12.5), Rational(12.5)),
        ])
    func rates(typed: Rational, snapped: Rational) throws {
        #expect(
            try scene { timeline, clip in (timeline.clips, timeline.output.fps) = ([clip], typed) }
                .composition().fps == snapped)
    }

    @Test(
        "Keyframes ease as named, and hold outside their span",
        arguments: [(Ease.linear, 0.25), (.smooth, 0.15625), (.hold, 0.0)])
    func easing(ease: Ease, quarter: Double) throws {
        var scene = Scene(try Frame.picture(Size(2, 2)) { _, _ in .one })
        scene.timeline.clips[0].opacity = Animated(keyframes: [
            Keyframe(at: 1, value: 0, ease: ease), Keyframe(at: 3, value: 1),
        ])
        let levels = try [0, 45, 200].map { try scene.render(on: .quickest, frame: $0)[0, 0].x }
        #expect(zip(levels, [0, quarter, 1]).allSatisfy { abs($0 - $1) < 1.0 / 255 })
    }
}

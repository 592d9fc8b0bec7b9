import HalationTestbed

struct OTIOReadingTests {
    private let otio = OTIO()

    private func read(_ tracks: String...) throws -> Timeline {
        try Timeline(otio: otio.timeline(tracks), folder: URL(filePath: "/films"))
    }

    /// A clip's `at`, `in` and `duration`, in frames at 24 fps.
    private func frames(_ clip: Clip) -> [Rational] {
        [clip.at, clip.in, clip.duration ?? 0].map { $0 * 24 }
    }

    /// Renders the tracks over a source whose frames show their numbers, from 100.
    private func rendered(_ tracks: String...) async throws -> [Int] {
        let workspace = try Workspace()
        try workspace.makeClip("a.mp4", rate: 24, seconds: 2, first: 100)
        let file = try workspace.write("edit.otio", otio.timeline(tracks))
        try await workspace.export(Timeline(contentsOf: file), to: "out.y4m")
        return try workspace.frameNumbers("out.y4m")
    }

    @Test(
        "Random nested tracks show the frames that OpenTimelineIO finds on top", OTIO.judged,
        arguments: [(1, 24_000.0 / 1_001), (2, 25), (3, 30_000.0 / 1_001)])
    func likeTheLibrary(seed: Int, rate: Double) async throws {
        let (otio, workspace) = (OTIO(rate: rate), try Workspace())
        var random = SeededGenerator(seed: seed)
        func span(from start: Double, within slack: Int) -> Range<Double> {
            let first = start + Double(random.int(0...slack))
            return first..<first + Double(random.int(2...7))
        }
        func track(depth: Int, _ window: Range<Double>? = nil) -> String {
            let children = (0..<5).map { _ in
                switch random.int(0...(depth > 0 ? 4 : 2)) {
                case 0: otio.gap(Double(random.int(1...6)))
                case 3: track(depth: depth - 1, span(from: 0, within: 5))
                case 4: otio.stack([track(depth: 0), track(depth: 0)], span(from: 0, within: 5))
                default: otio.clip("a.mp4", span(from: 86_400, within: 35), media: 86_400..<86_445)
                }
            }
            return otio.track(children, window)
        }
        let fps = Rational(Int((rate * 1_001).rounded()), 1_001)
        try workspace.makeClip("a.mp4", rate: fps, seconds: 2, first: 1)
        let file = try workspace.write(
            "edit.otio", otio.timeline((0..<3).map { _ in track(depth: 2) }))
        let expected = try OTIO.judge(
            "edit.otio", in: workspace,
            """
            def top(item, at):
                if isinstance(item, o.schema.Clip): return int(at.value) - 86399
                inside = [c for c in getattr(item, 'find_children', lambda **_: [])(shallow_search=True) if c.range_in_parent().contains(at)]
                return next(filter(None, (top(c, item.transformed_time(at, c)) for c in inside[::-1])), 0)
            for k in range(round(t.duration().value)): print(top(t.tracks, o.opentime.RationalTime(k + 0.5, t.duration().rate)))
            """
        ).compactMap { Int($0) }
        let timeline = try Timeline(contentsOf: file)
        #expect(timeline.output.fps == fps)
        try await workspace.export(timeline, to: "out.y4m")
        #expect(Set(expected).count > 8)
        #expect(try workspace.frameNumbers("out.y4m") == expected)
    }

    @Test("Speed changes what a clip shows, and not its length")
    func speeds() async throws {
        let clips = [2, 0.5, 0, -1].map {
            otio.clip("a.mp4", 1_010..<1_014, media: 1_000..<1_048, otio.speed($0))
        }
        let expected = [
            [110, 112, 114, 116], [110, 110, 111, 111], [110, 110, 110, 110], [113, 112, 111, 110],
        ]
        #expect(try await rendered(otio.track(clips)) == expected.flatMap(\.self))
    }

    @Test("A nested track's speed works on all that is in it")
    func nestedSpeeds() async throws {
        let inner = [otio.clip("a.mp4", 0..<4), otio.clip("a.mp4", 20..<28, otio.speed(2))]
        let nests = [(0.0..<4, 2.0), (5..<7, 0), (2..<4, -1)].map {
            otio.track(inner, $0, otio.speed($1))
        }
        #expect(try await rendered(otio.track(nests)) == [100, 102, 120, 124, 122, 122, 103, 102])
    }

    @Test("A dissolve takes its frames from beyond the cut, so the film keeps its length")
    func dissolve() throws {
        let timeline = try read(
            otio.track([
                otio.clip("a.mp4", 10..<30), otio.transition(3, 5),
                otio.clip("b.mp4", 40..<60, otio.speed(2)),
            ]))
        #expect(timeline.clips.map(frames) == [[0, 10, 25], [0, 34, 23]])
        #expect(timeline.clips[1].transition == Transition("dissolve", duration: Rational(8, 24)))
        #expect(timeline.clips.allSatisfy { $0.fadeIn == 0 && $0.fadeOut == 0 })
        #expect(timeline.warnings.isEmpty)
    }

    @Test("A dissolve beside nothing is a fade, and on an upper track the later clip fades in")
    func fades() throws {
        let track = otio.track([
            otio.transition(0, 4), otio.clip("a.mp4", 10..<30), otio.transition(3, 3),
            otio.clip("b.mp4", 10..<30), otio.transition(5, 2), otio.gap(10),
        ])
        let timeline = try read(track, track)
        #expect(timeline.clips.map(frames) == [[0, 10, 23], [0, 7, 25], [0, 0, 8]])
        #expect(
            timeline.clips.map { [$0.fadeIn * 24, $0.fadeOut * 24] } == [[4, 0], [0, 7], [0, 0]])
        #expect(timeline.layers.map(frames) == [[0, 10, 23], [17, 7, 25]])
        #expect(timeline.layers.map { [$0.fadeIn * 24, $0.fadeOut * 24] } == [[4, 0], [6, 7]])
    }

    @Test("A dissolve between nested tracks joins the clips at their ends")
    func nestedDissolve() throws {
        let nest = otio.track([otio.clip("a.mp4", 0..<10), otio.clip("b.mp4", 0..<10)], 2..<18)
        let track = otio.track([nest, otio.transition(2, 2), nest])
        let timeline = try read(track, track)
        #expect(timeline.clips.map(frames) == [[0, 2, 8], [0, 0, 10], [0, 0, 10], [0, 0, 8]])
        #expect(timeline.clips.map(\.transition?.duration) == [nil, nil, Rational(4, 24), nil])
        #expect(timeline.layers.map { $0.at * 24 } == [0, 8, 14, 24])
        #expect(timeline.layers.map { $0.fadeIn * 24 } == [0, 0, 4, 0])
        #expect(timeline.layers.allSatisfy { $0.fadeOut == 0 })
    }

    @Test("Where media runs out, a dissolve shrinks and a clip leaves a gap, but no cut moves")
    func shortMedia() throws {
        let timeline = try read(
            otio.track([
                otio.clip("a.mp4", 0..<20, media: 0..<22), otio.transition(5, 5),
                otio.clip("b.mp4", 1..<20, media: 0..<20), otio.transition(5, 5),
                otio.clip("c.mp4", 0..<20, media: 0..<15), otio.clip("d.png", 0..<9, media: 0..<1),
            ]))
        #expect(
            timeline.clips.map(frames) == [
                [0, 0, 22], [0, 0, 20], [0, 0, 15], [0, 0, 5], [0, 0, 9],
            ])
        #expect(
            timeline.clips.map(\.transition?.duration) == [nil, Rational(3, 24), nil, nil, nil])
        #expect(timeline.clips.allSatisfy { $0.fadeIn == 0 && $0.fadeOut == 0 })
        #expect(timeline.warnings.map(\.code) == [.pastEnd])
        #expect(timeline.warnings[0].message.hasSuffix(#""a.mp4", "b.mp4" and "c.mp4""#))
    }

    @Test("A picture is silent unless its own sound lies under it. Other sound becomes a layer")
    func sound() throws {
        let samples = OTIO(rate: 48_000)
        let timeline = try read(
            otio.track([otio.clip("a.mp4", 0..<24), otio.clip("b.mp4", 0..<24)]),
            otio.track([samples.clip("a.mp4", 0..<48_000)], kind: "Audio"),
            otio.track(
                [samples.gap(24_500), samples.clip("b.mp4", 48_000..<144_000)], kind: "Audio"))
        #expect(timeline.clips.map(\.audio) == [true, false, true])
        #expect(timeline.clips.map(\.color) == [nil, nil, .transparent])
        // The sound starts a quarter of a frame after frame 12, so the layer starts as much earlier.
        #expect(timeline.layers.map(frames) == [[12, 23.75, 48]])
        #expect(timeline.layers.map { [$0.video, $0.audio] } == [[false, true]])
    }

    @Test(
        "A rate that is cut short is the NTSC one",
        arguments: [23.976, 23.98, 23.976_023_976_023_98])
    func ntsc(rate: Double) throws {
        let otio = OTIO(rate: rate)
        let timeline = try Timeline(otio: otio.track([otio.clip("a.mp4", 86_401..<86_500)]))
        #expect(timeline.output.fps == Rational(24_000, 1_001))
        #expect(timeline.clips[0].in == Rational(86_401 * 1_001, 24_000))
    }

    @Test("An image sequence plays at its own rate")
    func imageSequence() throws {
        let members = """
            "target_url_base": "file:///shots/", "name_prefix": "f-", "name_suffix": ".png",
            "frame_zero_padding": 4, "start_frame": 1, "frame_step": 1, "rate": 12
            """
        let clip = try read(otio.clip(6..<16, reference: "ImageSequenceReference.1", members))
            .clips[0]
        #expect(clip.source?.path == "/shots/f-%04d.png")
        #expect(frames(clip) == [0, 3, 10])
        #expect(clip.speed == 0.5)
    }

    @Test(
        "Media is found by its URL, its path, or the end of that beside the file",
        arguments: [
            ("file:///media/My%20Film%2550.mov", "/media/My Film%50.mov"),
            ("file://localhost/media/a b%20c#1?.mov", "/media/a b c#1?.mov"),
            ("file:/media/100%.mov", "/media/100%.mov"), ("/media/a%20b.mov", "/media/a%20b.mov"),
            ("file:///caf%C3%A9/é.mov", "/café/é.mov"), ("a:b.mov", "a:b.mov"),
            ("file://localhost/D%3a/shoot/day/a.mov", "day/a.mov"), (#"D:\\night\\a.mov"#, "a.mov"),
        ])
    func addresses(address: String, path: String) throws {
        let workspace = try Workspace()
        try workspace.write("a.mov", "")
        try workspace.write("day/a.mov", "")
        let timeline = try Timeline(otio: otio.clip(address, 0..<1), folder: workspace.folder)
        #expect(timeline.clips[0].source?.path == workspace[path].path)
    }

    @Test("What is left out is named once, and keeps its place")
    func losses() throws {
        let extras = """
            "effects": [{"OTIO_SCHEMA": "Effect.1", "effect_name": "Glow"}], "metadata": {"x": NaN},
            "markers": [{"OTIO_SCHEMA": "Marker.2", "name": "Fix this"}]
            """
        let timeline = try read(
            otio.track([
                otio.clip("a.mp4", 9..<19, extras), otio.transition(1, 1, type: "Star"),
                otio.clip("a.mp4", 9..<19, extras),
                otio.clip("off.mp4", 0..<3, #""enabled": false"#),
                otio.clip(0..<4, reference: "MissingReference.1", #""name": """#),
                otio.clip(0..<5, reference: "GeneratorReference.1", #""generator_kind": "Bars""#),
                otio.clip("fast.mp4", 0..<2, otio.speed(40)),
            ]))
        #expect(timeline.clips.map { frames($0)[2] } == [11, 11, 12, 2])
        #expect(
            timeline.warnings.map { $0.message.split(separator: ": ").last } == [
                #""Glow""#, #""Fix this""#, #""Star""#, #""shot""#, #""Bars""#, #""fast.mp4""#,
            ])
        #expect(timeline.warnings[0].place == "tracks.children[0].children[0].effects[0]")
    }

    @Test(
        "An error names its place and its cause",
        arguments: [
            (#"{"clips": []}"#, nil, "not OpenTimelineIO"),
            (OTIO().timeline([]), nil, "empty"),
            (OTIO().gap(24 * 86_401), nil, "24 hours"),
            (OTIO().gap(1e300), "source_range.duration", "24 hours"),
            (OTIO(rate: 0).gap(1), "source_range.start_time.rate", "a rate above 0"),
            (OTIO().track([OTIO().clip("a.mp4", nil)]), "children[0]", "no length"),
            (
                OTIO().clip("https://example.com/a.mp4", 0..<1), "media_reference",
                "not a local file"
            ),
            (OTIO().track([OTIO().transition(-1, 1)]), "children[0]", "negative"),
            (
                OTIO().track([OTIO().transition(1, 1), OTIO().transition(1, 1)]), "children[1]",
                "two"
            ),
            (OTIO().track([#"{"OTIO_SCHEMA": "Marker.2"}"#]), "children[0]", #"not "Marker""#),
            (OTIO().track(["3"]), "children[0]", "must be an object"),
        ] as [(String, String?, String)])
    func errors(text: String, place: String?, cause: String) throws {
        let error = try failure { try Timeline(otio: text) }
        #expect(error.place == place)
        #expect(error.message.contains(cause))
    }
}

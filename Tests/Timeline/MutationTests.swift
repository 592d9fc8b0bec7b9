import HalationTestbed

/// Each reader gets hundreds of slightly spoilt inputs. It must accept or refuse each one, with an
/// error that blames the input, and never trap.
struct MutationTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    private static let numbers =
        "0 -0 -1 0.5 NaN Infinity -inf 1e308 -1e308 1e-320 1e11 1/0 0/0 9223372036854775807 -9223372036854775808 4294967296 null [] {}"
        .words
    private static let marks = Array("\"'{}[]():;,./\\#=|-+ex \t\r\né\u{FEFF}")

    private static func mutated(_ text: String, by random: inout SeededGenerator) -> String {
        let found = text.ranges(of: #/[0-9][0-9.]*/#)
        var text = text
        if !found.isEmpty, random.int(0...1) == 0 {
            text.replaceSubrange(random.pick(found), with: random.pick(numbers))
            return text
        }
        var letters = Array(text)
        let start = random.int(0...letters.count)
        let run = start..<min(start + random.int(1...12), letters.count)
        switch random.int(0...3) {
        case 0: letters.removeSubrange(run)
        case 1: letters.insert(contentsOf: letters[run], at: random.int(0...letters.count))
        case 2: letters.insert(random.pick(marks), at: start)
        default: letters.replaceSubrange(run.prefix(1), with: [random.pick(marks)])
        }
        return String(letters)
    }

    private func mutate(
        _ samples: String..., count: Int = 400, read: (String) throws -> Void
    ) throws {
        try samples.forEach(read)
        var (random, refusals) = (SeededGenerator(seed: 6), 0)
        for _ in 0..<count {
            var text = random.pick(samples)
            for _ in 0..<random.int(1...2) {
                text = Self.mutated(text, by: &random)
            }
            do {
                try read(text)
            } catch let error as HalationError {
                refusals += 1
                #expect(error.code.blamesInput && !error.message.isEmpty, "\(error) for \(text)")
            }
        }
        // Otherwise the mutations would be too mild or too wild to reach much of the reader.
        #expect((count / 50...count - count / 50).contains(refusals))
    }

    /// Lays a timeline out and plans some frames, so that its numbers are put to use.
    private func plan(_ timeline: Timeline) throws {
        var video = VideoInfo(
            codec: "h264", pixelFormat: "yuv420p",
            format: FrameFormat(size: Size(64, 36), pixels: PixelFormat(.rgb)))
        video.fps = 25
        var info = SourceInfo(container: "mov")
        (info.video, info.duration) = (video, 60)
        info.audioTracks = [
            AudioInfo(codec: "aac", sampleRate: 48_000, channels: 2, streamIndex: 1)
        ]
        let timelines = try NestedTimelines(timeline)
        let film = try Composition(
            timelines,
            sources: Dictionary(uniqueKeysWithValues: timelines.media.map { ($0.url, info) }),
            library: EffectLibrary(folders: [workspace.folder]))
        #expect(film.sound?.main.count ?? 0 <= film.picture.clips.count)
        for frame in [0, film.frameCount / 2, film.frameCount - 1] {
            let layout = film.layout(ofFrame: frame)
            _ = try layout.plan(
                shapes: layout.requests.map { _ in SourceShape(format: video.format) },
                format: FrameFormat(size: film.size, pixels: PixelFormat(.rgb)))
        }
    }

    private func plan(effect: Effect) throws {
        try plan(Timeline(clips: [Clip(source: workspace["a.mp4"], effects: [effect])]))
    }

    @Test("Times")
    func times() throws {
        try mutate("2.5", "1:02:03.25", "1001/30000", "1.5e1", count: 2_000) { text in
            guard let time = Time(text) else { throw HalationError(.invalidValue, "no time") }
            if abs(time.seconds) < 1e6 { #expect(Time(time.description) == time) }
            try plan(Timeline(clips: [Clip(source: workspace["a.mp4"], out: time)]))
        }
    }

    @Test("Effect options")
    func options() throws {
        try mutate(
            "blur:radius=4", "monochrome:intensity=0.5,tint=1/0.5/0.25", "monochrome:tint=#ff6633"
        ) {
            try plan(effect: Effect(parsing: $0, in: workspace.folder))
        }
    }

    private static let film = ##"""
        {"halation": 1, "output": {"size": "64x36", "referenceSize": "128x72", "fps": 25},
         "clips": [
          {"id": "a", "source": "a.mp4", "in": 1, "out": "0:03.5", "speed": 2, "fadeIn": 0.5,
           "crop": [0.1, 0, 0.2, 0], "rotation": 10, "effects": ["blur:radius=4"]},
          {"source": "b.mp4", "duration": 2, "reverse": true, "audioTrack": 0,
           "transition": {"name": "dissolve", "duration": "1/2"},
           "scale": [{"at": 0, "value": 1}, {"at": 2, "value": 0.5, "ease": "smooth"}]}],
         "layers": [
          {"source": "c.mp4", "attach": "a", "at": 0.5, "out": 1, "loop": true, "volume": 0.3, "duck": 6,
           "position": [0.9, 0.1], "anchor": [1, 0], "scale": 0.2, "opacity": 0.7, "fadeOut": 1},
          {"color": "#336699", "at": -1, "duration": 3}]}
        """##

    @Test("Timelines, of which those that are read can be written and read again")
    func timelines() throws {
        try mutate(Self.film, count: 1_000) { text in
            let timeline = try Timeline(json: text, folder: workspace.folder)
            try plan(timeline)
            try plan(
                Timeline(
                    json: timeline.json(relativeTo: workspace.folder), folder: workspace.folder))
        }
    }

    @Test("OpenTimelineIO")
    func otio() throws {
        func time(_ value: Int) -> String {
            #"{"OTIO_SCHEMA": "RationalTime.1", "rate": 24, "value": \#(value)}"#
        }
        func item(_ schema: String, _ start: Int, _ length: Int, _ rest: String) -> String {
            """
            {"OTIO_SCHEMA": "\(schema)", "source_range": {"OTIO_SCHEMA": "TimeRange.1",
             "start_time": \(time(start)), "duration": \(time(length))}, \(rest)}
            """
        }
        let media =
            #""media_reference": {"OTIO_SCHEMA": "ExternalReference.1", "target_url": "a.mp4"}"#
        let warp = #", "effects": [{"OTIO_SCHEMA": "LinearTimeWarp.1", "time_scalar": 2}]"#
        let children = [
            item("Clip.1", 24, 48, media),
            #"{"OTIO_SCHEMA": "Transition.1", "in_offset": \#(time(6)), "out_offset": \#(time(6))}"#,
            item("Clip.1", 48, 24, media + warp), item("Gap.1", 0, 12, #""name": """#),
            item("Stack.1", 6, 12, #""children": [\#(item("Clip.1", 0, 48, media))]"#),
        ]
        let sample = """
            {"OTIO_SCHEMA": "Timeline.1", "tracks": {"OTIO_SCHEMA": "Stack.1", "children": [
             {"OTIO_SCHEMA": "Track.1", "kind": "Video", "children": [\(children.joined(separator: ","))]},
             {"OTIO_SCHEMA": "Track.1", "kind": "Audio", "children": [\(children[0])]}]}}
            """
        try mutate(sample, count: 800) { try plan(Timeline(otio: $0, folder: workspace.folder)) }
    }

    @Test("LUTs")
    func tables() throws {
        let rows = (0..<8).map { "\($0 & 1) \($0 >> 1 & 1) \($0 >> 2)\n" }.joined()
        try mutate(
            "TITLE \"a\"\nLUT_3D_SIZE 2\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 1 1 1\n" + rows,
            "# a\nLUT_1D_SIZE 8\nLUT_1D_INPUT_RANGE 0 2\n" + rows
        ) { text in
            try workspace.write("look.cube", text)
            try plan(effect: Effect("look.cube"))
        }
    }

    @Test("The annotations of shaders")
    func annotations() throws {
        let sample = """
            // Glows.
            uniform float radius = 24.0; // [0, 200] px How far.
            uniform vec3 ink = vec3(1, .4, .2); // [color] The ink.
            uniform int side = 1; // [left | right] Where.
            uniform int steps = 3; // [1, 9] How many.
            #pragma linear
            #pragma pass bright = highlights scale 0.5
            #pragma pass glow = blur(bright, radius)
            #pragma pass haze = blur(glow, 2.0)
            vec4 highlights(vec2 uv) { return source(uv); }
            vec4 effect(vec2 uv) { return source(uv) + haze(uv); }
            """
        try mutate(sample, count: 800) { text in
            try workspace.write("look.glsl", text)
            try plan(effect: Effect("look.glsl"))
        }
    }
}

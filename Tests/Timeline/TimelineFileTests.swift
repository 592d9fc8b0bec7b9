import HalationTestbed

struct TimelineFileTests {
    static let folder = URL(filePath: "/films")

    static let full = """
        { "halation": 1, "$schema": "timeline.schema.json", "title": "Coast", "metadata": { "a": [1, null] },
          "output": { "size": "3840x2160", "fps": "30000/1001", "color": "hlg", "background": "#102030",
                      "effects": ["vignette"] },
          "clips": [
            { "id": "first", "source": "dunes.mov", "in": 1, "out": "1:02.5", "fit": "cover",
              "effects": ["monochrome", "blur:radius=4"], "sourceColor": { "range": "full" } },
            { "source": "/elsewhere/waves.mp4", "duration": 6, "speed": "1/3", "reverse": true,
              "transition": { "name": "dissolve", "duration": 0.5 },
              "effects": [{ "name": "sepia", "enabled": false, "params": {
                "intensity": [{ "at": 0, "value": 0, "ease": "smooth" }, { "at": 2, "value": 1 }] } }] },
            { "color": "#000", "duration": 1 }],
          "layers": [
            { "source": "logo.png", "position": [0.95, 0.05], "anchor": [1, 0], "blend": "screen",
              "crop": [0.1, 0, 0, 0], "attach": "first", "metadata": { "note": "x" } },
            { "text": "Day one", "at": -3, "fadeIn": 0.5, "style": { "size": 96, "align": "top" } }] }
        """

    @Test("Values are read exactly, and paths count from the timeline's folder")
    func readsValues() throws {
        let timeline = try Timeline(json: Self.full, folder: Self.folder)
        #expect(timeline.output.fps == Rational(30_000, 1_001))
        #expect(
            timeline.clips.map(\.source?.path) == ["/films/dunes.mov", "/elsewhere/waves.mp4", nil])
        #expect(timeline.clips[0].out == Rational(125, 2))
        #expect(timeline.clips[0].effects == [Effect("monochrome"), Effect("blur", ["radius": 4])])
        #expect(timeline.clips[1].speed == Rational(1, 3))
        #expect(
            timeline.clips[1].effects[0].params["intensity"]?.keyframes.map(\.ease) == [
                .smooth, .linear,
            ])
        #expect(timeline.layers[1].style.size == 96)
    }

    @Test("A null character does not cut a string short")
    func nullCharacter() throws {
        let timeline = try Timeline(
            json: #"{"clips": [{"text": "a\u0000b"}]}"#, folder: Self.folder)
        #expect(timeline.clips[0].text == "a\u{FFFD}b")
    }

    @Test("Writing and reading again loses nothing, metadata included")
    func roundTrip() throws {
        let timeline = try Timeline(json: Self.full, folder: Self.folder)
        #expect(
            try Timeline(json: timeline.json(relativeTo: Self.folder), folder: Self.folder)
                == timeline)
    }

    @Test(
        "A timeline that is written elsewhere keeps its own effect", arguments: URL.effectExtensions
    )
    func movedEffect(ending: String) throws {
        let workspace = try Workspace()
        try workspace.write("sub/noir.\(ending)", "")
        let timeline = try Timeline(
            json: #"{ "clips": [{ "color": "white", "effects": ["noir"] }] }"#,
            folder: workspace["sub"])
        let moved = try Timeline(json: timeline.json(relativeTo: workspace.folder))
        #expect(moved.clips[0].effects.map(\.name) == ["sub/noir.\(ending)"])
    }

    @Test("A file as people save it reads like the clean one")
    func asPeopleSaveIt() throws {
        let workspace = try Workspace()
        let clean = try Timeline(
            contentsOf: workspace.write(
                "film.json", #"{"clips": [{"source": "a.mp4", "fit": "cover"}]}"#))
        let typed =
            "\u{FEFF}// My film\r\n{\t\"Clips\": [ /* one */\r\n\r\n{\"SOURCE\": \"a.mp4\", \"fit\": \"Cover\",},\r\n],} // end"
        #expect(try Timeline(contentsOf: workspace.write("film.json", typed)) == clean)
    }

    @Test(
        "An error names its place and its cause",
        arguments: [
            (#"{"clips": [{}, {"sorce": "a"}]}"#, "clips[1].sorce", #"Did you mean "source"?"#),
            (#"{"clips": [{"in": "soon"}]}"#, "clips[0].in", #"not "soon""#),
            (#"{"clips": [{"in": "1/0"}]}"#, "clips[0].in", "must be a time"),
            (#"{"clips": [{"out": 1e308}]}"#, "clips[0].out", "must be a time"),
            (#"{"clips": [{"opacity": NaN}]}"#, "clips[0].opacity", "finite"),
            (#"{"clips": [{"fit": "covr"}]}"#, "clips[0].fit", #"Did you mean "cover"?"#),
            (#"{"clips": [{"effects": ["blur:4"]}]}"#, "clips[0].effects[0]", "KEY=VALUE"),
            (#"{"clips": {}}"#, "clips", "must be a list"),
            (#"{"halation": 2, "clips": []}"#, "halation", "A newer Halation"),
            ("{\n\"clips\": [\n{]\n}", "3", "not valid JSON"),
        ])
    func errors(json: String, place: String, cause: String) throws {
        let error = try failure { try Timeline(json: json) }
        #expect(error.place == place)
        #expect(error.message.contains(cause))
    }
}

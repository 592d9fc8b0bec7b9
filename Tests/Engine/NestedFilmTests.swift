import HalationTestbed

struct NestedFilmTests {
    let workspace: Workspace

    /// `parts/inner.json` shows frames 30 to 44 of `a.mkv`, then 100 to 114, with their sound.
    init() throws {
        workspace = try Workspace()
        try workspace.write(
            "parts/inner.json",
            #"{"clips": [{"source": "a.mkv", "in": 1, "out": 1.5}, {"source": "b.mkv", "duration": 0.5}]}"#
        )
        let options = Workspace.longGOP + " -c:a pcm_s16le"
        try workspace.makeClip("parts/a.mkv", seconds: 2, sound: "0.2", options: options)
        try workspace.makeClip(
            "parts/b.mkv", seconds: 1, first: 100, sound: "0.4", options: options)
    }

    private let inner = Array(30..<45) + Array(100..<115)

    private func timeline(_ text: String) throws -> Timeline {
        try Timeline(contentsOf: workspace.write("film.json", text))
    }

    private func refusal(
        _ text: String, confinedTo allowed: [URL]? = nil
    ) async throws -> HalationError {
        try await failure {
            try await TestDevice.quickest.engine().build(timeline(text), confinedTo: allowed)
        }
    }

    @Test("It is trimmed, sped up, reversed, looped and frozen to the frame")
    func timing() async throws {
        let keys = [
            #""in": 0.2, "out": 0.7"#, #""speed": 2"#, #""reverse": true"#,
            #""in": 0.4, "out": 0.6, "loop": true, "duration": 0.5"#,
            #""in": 0.6, "speed": 0, "duration": 0.1"#,
        ]
        let clips = keys.map { #"{"source": "parts/inner.json", \#($0)}"# }.joined(separator: ",")
        try await workspace.export(timeline(#"{"clips": [\#(clips)]}"#), to: "out.y4m")
        let expected = [
            Array(inner[6..<21]), (0..<15).map { inner[2 * $0] }, inner.reversed(),
            (0..<15).map { inner[12 + $0 % 6] }, [103, 103, 103],
        ]
        #expect(try workspace.frameNumbers("out.y4m") == expected.flatMap(\.self))
    }

    @Test("It keeps a rate of its own, and gives its shape to a parent that has none")
    func ownRate() async throws {
        let nested =
            #"{"timeline": {"output": {"fps": 10, "size": "32x32"}, "clips": [{"source": "parts/a.mkv", "out": 1}]}}"#
        let own = try await TestDevice.quickest.engine().build(
            timeline(#"{"clips": [\#(nested)]}"#))
        #expect((own.size, own.fps, own.frameCount) == (Size(32, 32), 10, 10))
        try await workspace.export(
            timeline(#"{"output": {"fps": 30}, "clips": [\#(nested)]}"#), to: "out.y4m")
        #expect(try workspace.frameNumbers("out.y4m") == (0..<30).map { $0 / 3 * 3 })
    }

    @Test("Its sound is trimmed, reversed and mixed")
    func sound() async throws {
        let film = try timeline(
            """
            {"clips": [{"source": "parts/inner.json", "in": 0.3, "volume": 0.5},
                       {"source": "parts/inner.json", "reverse": true}],
             "layers": [{"source": "parts/inner.json", "video": false, "at": 1.5}]}
            """)
        try await workspace.export(film, to: "out.wav")
        let samples = try workspace.samples("out.wav")
        #expect(samples.count == 81_600)
        for (time, level) in [(0.1, 0.1), (0.4, 0.2), (0.9, 0.4), (1.4, 0.2), (1.6, 0.4)] {
            #expect(abs(Double(samples[Int(time * 48_000)].x) - level) < 0.001, "at \(time)")
        }
    }

    @Test("Its effects are found beside its own file, and all its files are inputs")
    func folders() async throws {
        try workspace.write("parts/look.glsl", "vec4 color(vec4 p) { return vec4(1, 0, 0, 1); }")
        try workspace.write("look.glsl", "vec4 color(vec4 p) { return p.grba; }")
        try workspace.write(
            "parts/red.json", #"{"clips": [{"color": "black", "effects": ["look"]}]}"#)
        let engine = try TestDevice.quickest.engine()
        let film = try await engine.build(
            timeline(
                #"{"output": {"size": "2x2"}, "clips": [{"source": "parts/red.json", "effects": ["look"]}]}"#
            ))
        #expect(try await engine.frame(of: film, at: 0).rgba().prefix(3) == [0, 255, 0])
        let names = ["film.json", "look.glsl", "parts/look.glsl", "parts/red.json"]
        #expect(film.inputs.map(\.path).sorted() == names.map { workspace[$0].path })
    }

    @Test("An edit inside renders only the segments that show it, and a move none")
    func cache() async throws {
        let (first, second) = (
            #"{"source": "parts/inner.json", "out": 0.5}"#,
            #"{"source": "parts/inner.json", "in": 0.5}"#
        )
        try await workspace.exportCaching(
            timeline(#"{"clips": [\#(first), \#(second)]}"#), to: "out.mp4")
        let swapped = try timeline(#"{"clips": [\#(second), \#(first)]}"#)
        #expect(try await workspace.exportCaching(swapped, to: "out.mp4").framesCached == 30)
        try workspace.write(
            "parts/inner.json",
            #"{"clips": [{"source": "a.mkv", "in": 1, "out": 1.5}, {"source": "b.mkv", "in": 0.5}]}"#
        )
        #expect(try await workspace.exportCaching(swapped, to: "out.mp4").framesCached == 15)
        #expect(try workspace.frameNumbers("out.mp4") == Array(115..<130) + Array(30..<45))
    }

    @Test("A confined timeline reads nothing outside through a nested one")
    func confinement() async throws {
        let film = #"{"clips": [{"source": "parts/inner.json"}]}"#
        #expect(try await refusal(film, confinedTo: []).code == .forbiddenFile)
        let error = try await refusal(
            film, confinedTo: [workspace["parts/inner.json"], workspace["parts/a.mkv"]])
        #expect((error.code, error.place) == (.forbiddenFile, "clips[1].source"))
        for key in [
            #""source": "parts/a.mkv""#, #""color": "black", "effects": ["x.glsl"]"#,
            #""text": "a", "style": {"font": "x.ttf"}"#,
        ] {
            let inline = #"{"clips": [{"timeline": {"clips": [{\#(key)}]}}]}"#
            #expect(try await refusal(inline, confinedTo: []).code == .forbiddenFile)
        }
    }

    @Test("Errors name the file and the place inside, and a cycle its files")
    func errors() async throws {
        let inline = try await refusal(
            #"{"clips": [{"timeline": {"clips": [{"color": "black", "effects": ["sepya"]}]}}]}"#)
        #expect(inline.place == "clips[0].timeline.clips[0].effects[0]")
        try workspace.write("parts/late.json", #"{"clips": [{"source": "a.mkv", "in": 9}]}"#)
        let late = try await refusal(#"{"clips": [{"source": "parts/late.json"}]}"#)
        #expect((late.file, late.place) == (workspace["parts/late.json"].path, "clips[0].in"))
        try workspace.write("parts/back.json", #"{"clips": [{"source": "../film.json"}]}"#)
        let cycle = try await refusal(#"{"clips": [{"source": "parts/back.json"}]}"#)
        #expect(cycle.message.contains("cycle") && cycle.message.contains("back.json"))
    }

    @Test("Text in a nested film is held to its limit at the size that it is drawn at")
    func largeText() async throws {
        let nested =
            #"{"output": {"size": "64x36"}, "clips": [{"text": "W", "style": {"size": 100}}]}"#
        let error = try await refusal(
            #"{"output": {"size": "1080p"}, "clips": [{"timeline": \#(nested)}]}"#)
        #expect(error.code == .limitExceeded && error.message.contains("3000 pixels"))
    }

    @Test(
        "Sound that is reversed at each of four levels comes out as it went in, and five are refused"
    )
    func deepSound() async throws {
        var clip = try workspace.soundClip("in.wav", "0.1*t", seconds: 7)
        for _ in 0..<4 {
            clip = Clip(timeline: Timeline(clips: [clip])).changing { $0.reverse = true }
        }
        let sound = try await workspace.mix(Timeline(clips: [clip]))
        #expect(sound.error(0, 7) { 0.1 * $0 } <= soundStep)
        let deeper = Clip(timeline: Timeline(clips: [clip])).changing { $0.speed = 2 }
        #expect(
            try await failure { try await workspace.mix(Timeline(clips: [deeper])) }.code
                == .limitExceeded)
    }

    @Test("Films that repeat each other at every level are built once each, or refused")
    func repetition() async throws {
        func chain(_ key: String) throws -> String {
            try workspace.write("0.json", #"{"clips": [{"color": "white", "duration": 0.1}]}"#)
            for level in 1...15 {
                let clip = #"{"source": "\#(level - 1).json", "duration": 0.1}"#
                let ten = repeatElement(clip, count: 10).joined(separator: ",")
                let text =
                    key == "clips"
                    ? #"{"clips": [\#(ten)]}"# : #"{"clips": [\#(clip)], "layers": [\#(ten)]}"#
                try workspace.write("\(level).json", text)
            }
            return #"{"output": {"size": "16x16"}, "clips": [{"source": "15.json"}]}"#
        }
        let report = try await workspace.exportCaching(timeline(chain("clips")), to: "out.mp4")
        #expect(report.frames == 30)
        #expect(try await refusal(chain("layers")).code == .limitExceeded)
    }

    @Test("OpenTimelineIO carries it as a stack, which comes back whole or by its frames")
    func otio() async throws {
        let film = try timeline(
            #"{"clips": [{"source": "parts/inner.json", "in": 0.2, "effects": ["sepia"]}, {"source": "parts/b.mkv"}]}"#
        )
        let text = try await TestDevice.quickest.engine().build(film).otio(
            relativeTo: workspace.folder
        ).text
        let back = try Timeline(otio: text, folder: workspace.folder)
        #expect(back.clips.map(\.source?.lastPathComponent) == ["inner.json", "b.mkv"])
        #expect(
            back.clips[0].effects == [Effect("sepia")] && back.clips[0].audio && back.layers.isEmpty
        )
        // Other programs drop the metadata.
        let foreign = try Timeline(
            otio: text.replacing("\"halation", with: "\"other"), folder: workspace.folder)
        for (name, timeline) in [("back.y4m", back), ("foreign.y4m", foreign)] {
            try await workspace.export(timeline, to: name)
            #expect(try workspace.frameNumbers(name) == inner[6...] + Array(100..<130))
        }
    }

    @Test("A timeline with a fault fails alone among the files of an import")
    func failedImport() throws {
        try workspace.write("bad.json", #"{"clips": [{"source": "gone.mp4"}]}"#)
        let home = ["XDG_DATA_HOME": workspace["data"].path]
        try workspace.halation("project new Trip", environment: home)
        let outcome = try workspace.halation(
            "project import Trip bad.json parts/b.mkv", environment: home)
        #expect(outcome.status != 0 && outcome.errors.contains("gone.mp4"))
        try workspace.halation("render --project Trip -o out.y4m", environment: home)
        #expect(try workspace.frameNumbers("out.y4m") == Array(100..<130))
    }

    @Test(
        "A project takes it in whole, so that its files may go",
        arguments: ["new Trip --from film.json", "import Trip film.json"])
    func project(command: String) throws {
        try workspace.write("parts/same.glsl", "vec4 color(vec4 p) { return p; }")
        try workspace.write(
            "parts/outer.json", #"{"clips": [{"source": "inner.json", "effects": ["same"]}]}"#)
        try workspace.write("film.json", #"{"clips": [{"source": "parts/outer.json"}]}"#)
        let home = ["XDG_DATA_HOME": workspace["data"].path]
        if command.hasPrefix("import") {
            try workspace.halation("project new Trip", environment: home)
        }
        #expect(try workspace.halation("project \(command)", environment: home).status == 0)
        try workspace.run(["rm", "-r", "parts", "film.json"])
        #expect(
            try workspace.halation("render --project Trip -o out.y4m", environment: home).status
                == 0)
        #expect(try workspace.frameNumbers("out.y4m") == inner)
    }
}

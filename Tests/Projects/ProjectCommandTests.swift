import HalationTestbed

@testable import HalationProjects

struct ProjectCommandTests {
    let fixture: TestLibrary
    var workspace: Workspace { fixture.workspace }

    init() throws {
        fixture = try TestLibrary()
    }

    private func json(_ line: String) throws -> JSON {
        try JSON(parsing: fixture.succeed("project \(line) --json"))
    }

    @Test("New, import and render give the film, after the originals have gone")
    func film() throws {
        try workspace.makeClip("a.mov", seconds: 0.5)
        try workspace.makeClip("b.mov", seconds: 0.5, first: 100)
        try fixture.succeed("project new Trip")
        try fixture.succeed("project import trip a.mov b.mov")
        try workspace.run("rm a.mov b.mov".words)
        try fixture.succeed("render --project Trip --device cpu -o trip.mp4")
        #expect(try workspace.frameNumbers("trip.mp4") == Array(0..<15) + Array(100..<115))
        #expect(try workspace.facts("trip.mp4")["TAG:title"] == "Trip")
        try fixture.succeed("frame --project Trip --at 0.6 --device cpu -o still.png")
        #expect(try workspace.frameNumbers("still.png") == [103])
    }

    @Test("Each command reports as JSON")
    func reports() throws {
        try fixture.still("old/a.ppm", seed: 1)
        let id = try #require(json("new Trip")["id"])
        let item = try json("import Trip old --link --media-only").items[0]
        #expect(item["state"] == "ready".json && item["width"] == 4.json)
        #expect(try json("rename Trip Tour")["id"] == id)
        try workspace["old"].move(to: workspace["new"])
        #expect(try json("show Tour")["media"]?.items[0]["missing"] == true.json)
        #expect(try json("relink .").items.map { $0["new"] } == [workspace["new/a.ppm"].path.json])
        #expect(try json("delete Tour")["deleted"] != .null && json("list").items.isEmpty)
        #expect(try json("list --deleted").items.map { $0["id"] } == [id])
        #expect(try json("restore Tour")["deleted"] == .null)
        #expect(try json("list").items.map { $0["clips"] } == [0.json])
        #expect(try json("delete Tour --now")["id"] == id && json("list --deleted").items.isEmpty)
    }

    @Test("Wrong input names its cause, and changes no project")
    func refusals() throws {
        try workspace.write("lost.json", #"{"clips": [{"source": "a.ppm"}, {"source": "b.mov"}]}"#)
        try fixture.still("a.ppm", seed: 1)
        try workspace["empty"].makeFolder()
        for line in ["new Trip", "delete Trip", "new Trip", "new Tour"] {
            try fixture.succeed("project \(line)")
        }
        let before = try json("list")
        for (line, words) in [
            ("project new trip", "already"), ("project rename Tour Trip", "already"),
            ("project new", "name the project"), ("project import Trip", "NAME FILE..."),
            ("project show Tirp", #"Did you mean "Trip""#), ("project restore Tour", "no deleted"),
            ("project delete Trip --now", "(deleted)"), ("project new --from lost.json", "b.mov"),
            ("project import Trip empty", "nothing to import"), ("project relink no", "folder"),
            ("render --project Trip -o a.mp4", "no clips"),
            ("render --project Trip a.ppm -o a.mp4", "only input"),
        ] {
            let outcome = try fixture.halation(line)
            #expect(
                outcome.status == 2 && outcome.errors.contains(words), "\(line): \(outcome.errors)")
        }
        #expect(try json("list") == before && fixture.storedNames.isEmpty)
    }

    /// Writes a timeline that names a file in every way that one can.
    private func writeFilm() throws {
        try workspace.write(
            "film/film.json",
            """
            { "title": "Coast", "metadata": { "by": "me" },
              "output": { "size": "64x64", "fps": 10, "effects": ["dim:mask=mask.ppm"] },
              "clips": [
                { "source": "a.ppm", "duration": 0.3, "inputLut": "luts/log.cube",
                  "effects": ["luts/look.cube", { "name": "gone.cube", "enabled": false }] },
                { "source": "shot-%d.ppm", "transition": "../mix.glsl:duration=0.1" } ],
              "layers": [
                { "text": "Hi", "style": { "font": "face.ttf", "size": 30 } },
                { "source": "words.srt", "style": { "size": 20 } } ] }
            """)
        for (index, name) in ["a", "mask", "parts/paper", "shot-1", "shot-2", "shot-3"].enumerated()
        {
            try fixture.still("film/\(name).ppm", seed: index)
        }
        try workspace.write("film/luts/log.cube", "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n")
        try workspace.write("film/luts/look.cube", "LUT_1D_SIZE 2\n0 0 0\n1 0.5 1\n")
        try workspace.write(
            "film/dim.glsl",
            """
            #include "parts/gain.glsl"
            uniform sampler2D mask;
            uniform sampler2D paper = "parts/paper.ppm";
            vec4 color(vec4 p) { return p * gain() + texture(mask, uv) - texture(paper, uv); }
            """)
        try workspace.write("film/parts/gain.glsl", #"#include "../../common.glsl""#)
        try workspace.write("common.glsl", "vec4 gain() { return vec4(0.9, 0.8, 0.7, 1); }")
        try workspace.write("mix.glsl", "vec4 transition(vec2 uv) { return getToColor(uv.yx); }")
        try workspace.write("film/words.srt", "1\n00:00:00,000 --> 00:00:01,000\nHello\n")
        let font = try workspace.run("fc-match -f %{file} serif".words).output
        try workspace.run(["cp", font, "film/face.ttf"])
    }

    private func pixels(of input: String) throws -> [UInt8] {
        let outcome = try fixture.halation(
            "render \(input) --device cpu --strict --format y4m -o -")
        try #require(outcome.status == 0, "\(outcome.errors)")
        return outcome.bytes
    }

    @Test("A project from a timeline outlasts its originals, a move, and the way out and in again")
    func gathering() throws {
        try writeFilm()
        let expected = try pixels(of: "film/film.json")
        try fixture.succeed("project new --from film/film.json")
        let stored = fixture.storedNames
        try workspace.run("rm -r film mix.glsl common.glsl".words)
        let (first, second) = (workspace["data"], workspace["moved"])
        try first.move(to: second)
        symlink(second.path, workspace["link"].path)
        let moved = try workspace.halation(
            "render --project Coast --device cpu --strict --format y4m -o -",
            environment: ["XDG_DATA_HOME": workspace["link"].path])
        #expect(moved.bytes == expected, "\(moved.errors)")
        try second.move(to: first)
        let text = try fixture.succeed("project show Coast --timeline")
        #expect(try JSON(parsing: text)["metadata"]?["by"] == "me".json)
        try workspace.write("out/film.json", text)
        try fixture.succeed("project new Again --link --from out/film.json")
        try fixture.succeed("project delete Coast --now")
        #expect(try pixels(of: "--project Again") == expected && fixture.storedNames == stored)
    }

    @Test("Paths that are typed count from here, and not from the library")
    func typedPaths() throws {
        try writeFilm()
        try fixture.succeed("project new Trip")
        try fixture.succeed("project import Trip film/a.ppm")
        let options = "--range 0-0.1 --effect film/dim:mask=film/mask.ppm --effect film/luts/look"
        #expect(try pixels(of: "--project Trip \(options)") == pixels(of: "film/a.ppm \(options)"))
    }

    @Test("With --link nothing is copied, and relink finds each kind of file")
    func linking() async throws {
        try writeFilm()
        let expected = try pixels(of: "film/film.json")
        try fixture.succeed("project new --link --from film/film.json")
        try workspace["archive"].makeFolder()
        try workspace.run("mv film mix.glsl common.glsl archive".words)
        #expect(try fixture.halation("render --project Coast -o a.mp4").status == 2)
        try fixture.succeed("project relink archive")
        #expect(try pixels(of: "--project Coast") == expected && fixture.storedNames.isEmpty)
        let library = try await fixture.open()
        let project = try await library.project(named: "Coast")
        let confined = try await library.engine.build(
            project.timeline, confinedTo: library.readableFiles(of: project.id))
        #expect(confined.frameCount == 5)
    }
}

import HalationTestbed

/// Holds the manual and the examples to the product.
struct DocumentationTests {
    private static func text(_ path: String) throws -> String {
        try InputFile.text(at: Workspace.project.appending(path: path), limit: 1 << 20)
    }

    static let examples =
        ((try? FileManager.default.contentsOfDirectory(
            atPath: Workspace.project.appending(path: "examples").path)) ?? [])
        .filter { $0.hasSuffix(".json") }.sorted()

    @Test("docs/effects.md is what `make docs` would write, and each picture is there")
    func effectsPageIsFresh() throws {
        let script = Workspace.project.appending(path: "scripts/docs.sh").path
        let page = try Workspace().run(
            [script, "--text"], environment: ["HALATION": Workspace.halation.path]
        ).output
        let isFresh = try page == Self.text("docs/effects.md")
        #expect(isFresh, "Run `make docs`.")
        for name in EffectLibrary(folders: []).names {
            #expect(page.contains("### \(name)\n"))
            #expect(Workspace.project.appending(path: "docs/effects/\(name).jpg").exists)
        }
    }

    @Test("The shaders and the timelines in the manual are valid")
    func samplesAreValid() async throws {
        let workspace = try Workspace()
        let engine = try TestDevice.quickest.engine()
        func blocks(_ language: String, in path: String) throws -> [String] {
            let found = try Self.text(path).split(separator: "```").filter {
                $0.hasPrefix(language)
            }
            #expect(!found.isEmpty)
            return found.map { String($0.dropFirst(language.count)) }
        }
        for text in try blocks("json", in: "docs/timeline.md") {
            #expect(try !Timeline(json: text).clips.isEmpty)
        }
        for text in try blocks("glsl", in: "docs/shaders.md")
            + blocks("glsl", in: "docs/temporal.md")
        {
            let path = try workspace.write("sample.glsl", text).path
            var clips = [Clip(color: .black), Clip(color: .white)]
            if text.contains("vec4 transition(") {
                clips[1].transition = Transition(path)
            } else {
                clips[1].effects = [Effect(path)]
            }
            let warnings = try await engine.build(Timeline(clips: clips)).warnings
            #expect(warnings.allSatisfy { $0.code == .missingImage })
        }
    }

    @Test("There are examples to render")
    func examplesAreFound() {
        #expect(!Self.examples.isEmpty)
    }

    @Test("Each example renders to a film that moves", arguments: examples)
    func exampleRenders(name: String) async throws {
        let workspace = try Workspace()
        var timeline = try Timeline(
            contentsOf: Workspace.project.appending(path: "examples/\(name)"))
        timeline.output.fps = 4
        let engine = try TestDevice.quickest.engine()
        let composition = try await engine.build(timeline, size: Resolution(width: 64, height: 36))
        let report = try await engine.export(composition, to: workspace["out.y4m"])
        #expect(report.warnings.isEmpty)
        let frames = try workspace.pixels("out.y4m", as: "gray")
        let pictures = stride(from: 0, to: frames.count, by: 64 * 36).map {
            frames[$0...].prefix(64 * 36)
        }
        #expect(pictures.count == composition.frameCount)
        #expect(Set(pictures).count > pictures.count / 2)
    }
}

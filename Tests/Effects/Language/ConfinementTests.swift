import HalationTestbed

struct ConfinementTests {
    private static let plain = "vec4 color(vec4 pixel) { return pixel; }"
    private let workspace: Workspace

    /// The timeline lies in `in`, the user's effects in `mine`, and `out` is out of bounds.
    init() throws {
        workspace = try Workspace()
        for name in ["in/own.glsl", "mine/shared.glsl", "out/secret.glsl", "inner/secret.glsl"] {
            try workspace.write(name, Self.plain)
        }
        try workspace.write("out/secret.png", "not a picture")
        for (link, target) in [
            ("in/door", "../out"), ("in/f-1.png", workspace["out/secret.png"].path),
            ("in/dangling.mp4", "../out/missing.mp4"), ("in/loop.mp4", "loop.mp4"),
        ] {
            try FileManager.default.createSymbolicLink(
                atPath: workspace[link].path, withDestinationPath: target)
        }
    }

    private func build(_ clip: String, also files: [String] = []) async throws -> Composition {
        var settings = EngineSettings()
        settings.effectFolders = [workspace["mine"]]
        let film = try workspace.write("in/film.json", #"{"clips": [{\#(clip)}]}"#)
        return try await TestDevice.quickest.engine(settings).build(
            Timeline(contentsOf: film), confinedTo: (["in"] + files).map { workspace[$0] })
    }

    @Test(
        "What lies outside is refused, whether or not it exists",
        arguments: [
            #""source": "../out/secret.png""#, #""source": "../out/missing.png""#,
            #""source": "door/secret.png""#, #""source": "door/../out/secret.png""#,
            #""source": "dangling.mp4""#, #""source": "loop.mp4""#, #""source": "f-%d.png""#,
            #""source": "../out/words.srt""#, #""source": "../out/f-%d.png""#,
            #""text": "a", "style": {"font": "../out/face.ttf"}"#,
            #""color": "black", "inputLut": "../out/look.cube""#,
            #""color": "black", "effects": ["door/secret.glsl"]"#,
            #""color": "black", "effects": ["../inner/secret"]"#,
            #""color": "black", "effects": ["../out/../in/own.glsl"]"#,
        ])
    func refuses(clip: String) async throws {
        let error = try await failure { try await build(clip) }
        #expect(error.code == .forbiddenFile)
        #expect(error.place?.hasPrefix("clips[0].") == true)
    }

    @Test("Built-in effects, the user's own and listed files stay usable")
    func allows() async throws {
        let composition = try await build(
            #""color": "black", "effects": ["sepia", "own", "shared", "door/secret.glsl"]"#,
            also: ["out/secret.glsl"])
        #expect(composition.inputs.count == 4)
    }

    @Test("A folder out of bounds gives neither its effects nor their names")
    func lookUp() async throws {
        for name in ["secret", "secrets"] {
            let error = try await failure {
                try await TestDevice.quickest.engine().effect(
                    named: name, in: workspace["out"], confinedTo: [])
            }
            #expect(error.code == .unknownEffect)
            #expect(!error.message.contains("Did you mean"))
        }
    }
}

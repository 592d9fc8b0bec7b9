import HalationTestbed

/// x264 loses nothing at CRF 0, so a cached export must be the very pixels of a Y4M one, which
/// never uses the cache.
struct StalePictureTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    private func expectFresh(_ film: Timeline, after edit: String) async throws -> ExportReport {
        let report = try await workspace.exportCaching(film, to: "out.mkv") {
            ($0.encoding.crf, $0.encoding.preset) = (0, "ultrafast")
        }
        try await workspace.exportCaching(film, to: "fresh.y4m")
        try workspace.ffmpeg("-i out.mkv -f rawvideo cached -i fresh.y4m -map 1 -f rawvideo fresh")
        let isSame = try workspace.bytes("cached") == workspace.bytes("fresh")
        try #require(isSame, "stale after \(edit):\n\(film.json())")
        return report
    }

    @Test("No edit to a timeline or to its files leaves a stale picture", arguments: 0..<2)
    func randomEdits(seed: Int) async throws {
        var editor = try TimelineEditor(workspace, seed: seed)
        var (rendered, cached) = (0, 0)
        let edits = TimelineEditor.edits
        for edit in [edits[0]] + edits.shuffled(using: &editor.random) {
            try editor.make(edit)
            let report = try await expectFresh(editor.film, after: edit)
            (rendered, cached) = (rendered + report.framesRendered, cached + report.framesCached)
        }
        #expect(cached > rendered / 2)
    }

    @Test("Nor does any edit to what an effect reads beside its own frame", arguments: 0..<2)
    func sideInputs(seed: Int) async throws {
        var editor = try SideInputEditor(workspace, seed: seed)
        var cached = 0
        for edit in ["nothing"] + SideInputEditor.edits.shuffled(using: &editor.random) {
            try editor.make(edit)
            cached += try await expectFresh(editor.film, after: edit).framesCached
        }
        #expect(cached > 0)
    }

    @Test(
        "What changes with time is drawn again when the clips under it move",
        arguments: [
            #"}, "layers": [{"color": "white", "scale": 0.5, "effects": ["grain"]}]"#,
            #"}, "layers": [{"color": "white", "fadeIn": 4}]"#,
            #"}, "layers": [{"color": "white", "duration": 5, "fadeOut": 4}]"#,
            #"}, "layers": [{"color": "white", "scale": [{"at": 0, "value": 0}, {"at": "10/3", "value": 1}]}]"#,
            #", "effects": ["grain"]}"#, #", "effects": ["toy"]}"#,
        ])
    func movedClips(keys: String) async throws {
        try workspace.write(
            "toy.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(iTime / 6.0); }")
        var film = try Timeline(
            json: """
                {"clips": [{"color": "#303030", "duration": 2}, {"color": "#808080", "duration": 2},
                           {"color": "#303030", "duration": 2}],
                 "output": {"size": "32x32", "fps": 2\(keys)}
                """, folder: workspace.folder)
        _ = try await expectFresh(film, after: "nothing")
        film.clips[0].duration = 1
        _ = try await expectFresh(film, after: "a move")
    }

    @Test("A colour that differs by less than its text tells is another colour")
    func fineColors() async throws {
        for grey in [0.5, 0.501] {
            let clip = Clip(color: Color(red: grey, green: grey, blue: grey), duration: 0.1)
            let film = Timeline(
                output: Output(size: Resolution(width: 16, height: 16)), clips: [clip])
            #expect(try await workspace.exportCaching(film, to: "out.mkv").framesCached == 0)
        }
    }
}

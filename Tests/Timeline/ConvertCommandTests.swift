import HalationTestbed

struct ConvertCommandTests {
    private let workspace: Workspace

    /// At 30 fps the main clips take frames 0-15, 9-21, 18-24, 24-27, 27-33 and 33-39.
    private static let film = """
        { "title": "Coast", "metadata": { "client": "Ada" },
          "output": { "size": "64x64", "fps": 30, "background": "#102030", "effects": ["vignette"] },
          "clips": [
            { "source": "my 100%.mov", "in": 0.1, "duration": 0.5, "volume": 0.5, "effects": [
              { "name": "sepia", "params": { "intensity": [{ "at": 0, "value": 0 }, { "at": 0.5, "value": 1 }] } }] },
            { "id": "fast", "source": "my 100%.mov", "in": 1, "duration": 0.4, "speed": 2,
              "transition": { "name": "dissolve", "duration": 0.2 } },
            { "source": "mute.mp4", "in": 0.5, "duration": 0.2, "speed": "1/3", "reverse": true,
              "transition": { "name": "wipe", "duration": 0.1, "params": { "direction": "up" } } },
            { "source": "my 100%.mov", "in": 0.7, "duration": 0.1, "speed": 0, "audio": false },
            { "color": "#ff6633", "duration": 0.2, "fadeOut": 0.1, "metadata": { "take": [3] } },
            { "source": "my 100%.mov", "duration": 0.2, "video": false }],
          "layers": [
            { "source": "mute.mp4", "attach": "fast", "at": 0.1, "duration": 0.3, "scale": 0.3,
              "blend": "screen" },
            { "source": "mute.mp4", "at": 0.8, "in": 0.1, "out": 0.2, "duration": 0.4, "loop": true },
            { "source": "my 100%.mov", "at": 0.2, "duration": 1, "video": false, "duck": 6 }] }
        """

    init() throws {
        workspace = try Workspace()
        try workspace.makeClip("a.mov", seconds: 2, sound: "sin(900*t)")
        try FileManager.default.moveItem(at: workspace["a.mov"], to: workspace["my 100%.mov"])
        try workspace.makeClip("mute.mp4", seconds: 1, first: 200)
        try workspace.write("film.json", Self.film)
    }

    @Test("OpenTimelineIO finds every clip at its frames", OTIO.judged)
    func libraryAgrees() throws {
        #expect(try workspace.halation("convert film.json film.otio").status == 0)
        let lines = try OTIO.judge(
            "film.otio", in: workspace,
            """
            for k in t.tracks:
                for c in k.find_clips(): print(k.kind, c.name, *('%g' % v for v in [c.range_in_parent().start_time.value, c.duration().value, c.source_range.start_time.value] + [e.time_scalar for e in c.effects]))
            for c in t.tracks[0].find_children(o.schema.Transition): print(c.transition_type, c.in_offset.to_frames(), c.out_offset.to_frames())
            print(t.duration().to_seconds(), o.url_utils.filepath_from_url(t.tracks[0][4].media_reference.target_url))
            """)
        #expect(
            lines == [
                "Video my 100%.mov 0 12 3", "Video my 100%.mov 12 7 36 2",
                "Video mute.mp4 19 5 15 -0.333333", "Video my 100%.mov 24 3 21 0",
                "Video #ff6633 27 6 0", "Video my 100%.mov 33 6 0", "Video mute.mp4 12 9 0",
                "Video mute.mp4 24 12 3", "Audio my 100%.mov 0 12 3", "Audio my 100%.mov 12 7 36 2",
                "Audio my 100%.mov 33 6 0", "Audio my 100%.mov 6 30 0", "SMPTE_Dissolve 3 3",
                "Custom_Transition 1 2", "1.3 \(workspace["mute.mp4"].path)",
            ])
    }

    @Test("Every key comes back, also through the library", OTIO.judged)
    func roundTripThroughLibrary() throws {
        try workspace.halation("convert film.json film.otio")
        _ = try OTIO.judge("film.otio", in: workspace, "o.adapters.write_to_file(t, 'saved.otio')")
        #expect(try workspace.halation("convert saved.otio back.json").errors == "")
        let (back, film) = (try read("back.json"), try read("film.json"))
        #expect(back.json() == film.json())
    }

    private func read(_ name: String) throws -> Timeline {
        try Timeline(contentsOf: workspace[name])
    }

    @Test("What other editors will not show is named, and with --strict is an error")
    func warnings() throws {
        let strict = try workspace.halation("convert film.json film.otio --strict")
        #expect(strict.status == 2)
        #expect(!workspace["film.otio"].exists)
        let errors = try workspace.halation("convert film.json film.otio").errors
        for name in ["effects", "volume", "wipe", "fadeOut", "scale", "blend", "loop", "duck"] {
            #expect(errors.contains("\"\(name)\""))
        }
    }

    @Test("An .otio file is probed and rendered as it is, with its warnings")
    func probeAndRender() throws {
        let otio = OTIO(rate: 30)
        let marker = #""markers": [{"OTIO_SCHEMA": "Marker.2", "name": "Fix this"}]"#
        let clip = otio.clip("file:///gone/mute.mp4", 5..<8, marker)
        try workspace.write("edit.OTIO", otio.timeline([otio.track([otio.gap(1), clip])]))
        let probe = try workspace.halation("probe edit.OTIO")
        #expect(probe.output.contains("4 frames"))
        #expect(
            probe.errors.contains("warning: edit.OTIO: tracks.children[0].children[1].markers[0]"))
        #expect(try workspace.halation("render edit.OTIO --strict -o out.y4m").status == 2)
        #expect(try workspace.halation("render edit.OTIO -o out.y4m").status == 0)
        #expect(try workspace.frameNumbers("out.y4m") == [0, 205, 206, 207])
    }

    @Test("An output is replaced only with -y, and an input never")
    func replacing() throws {
        try workspace.write("old.otio", "old")
        #expect(
            try workspace.halation("convert film.json old.otio").errors.contains("already exists"))
        #expect(try workspace.bytes("old.otio") == Array("old".utf8))
        #expect(try workspace.halation("convert film.json old.otio -y").status == 0)
        #expect(try read("old.otio").title == "Coast")
        #expect(
            try workspace.halation("convert film.json film.json -y").errors.contains("an input"))
        #expect(try workspace.halation("convert film.json mute.mp4 -y").errors.contains(".json or"))
        #expect(try workspace.bytes("film.json") == Array(Self.film.utf8))
        #expect(workspace.names.allSatisfy { !$0.hasPrefix(".") })
    }
}

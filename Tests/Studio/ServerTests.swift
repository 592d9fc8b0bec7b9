import HalationTestbed

@Suite struct ServerTests {
    private let film =
        #"{"output": {"size": "128x72", "fps": 10}, "clips": [{"color": "white", "duration": 0.2}]}"#

    @Test("The browser is opened at an address that works only once, and Ctrl-C ends the server")
    func opensBrowser() throws {
        let workspace = try Workspace()
        try workspace.write("bin/xdg-open", "#!/bin/sh\necho \"$1\" >opened\n")
        try workspace.run(["sh", "-c", "chmod +x bin/xdg-open && mkfifo opened"])
        let studio = try RunningStudio(in: workspace, options: "")
        let ticket = try workspace.run(["cat", "opened"]).output.trimmed
        #expect(!studio.address.hasPrefix(ticket))
        #expect(try studio.fetch(ticket, ["--location"]).text.contains("<title>Projects"))
        #expect(try studio.fetch(ticket).status == 403)
        #expect(try studio.stop()?.status == 130)
    }

    @Test("A port that is taken is an error that names the way out")
    func refusesTakenPort() throws {
        let studio = try RunningStudio()
        let outcome = try studio.halation("studio --no-browser --port \(studio.port)")
        #expect(outcome.status == 2 && outcome.errors.contains("--port"))
    }

    @Test("Each preset exports its own size, codec and colour")
    func exportsPresets() throws {
        let studio = try RunningStudio()
        let project = try studio.project(timeline: film)
        let presets = [
            "720p": "h264 1280 720 bt709", "1080p": "h264 1920 1080 bt709",
            "4k": "h264 3840 2160 bt709", "vertical": "h264 1080 1920 bt709",
            "hdr": "hevc 128 72 arib-std-b67", "prores": "prores 128 72 bt709",
        ]
        for (preset, expected) in presets {
            try studio.export(project, as: preset, to: preset)
            let list = try studio.call("GET \(project)/exports").text
            #expect(
                try list.contains(#""bytes":\#(studio.workspace.bytes(preset).count),"started""#))
            let facts = try studio.workspace.facts(preset)
            let keys = ["codec_name", "width", "height", "color_transfer", "nb_frames"]
            #expect(keys.map { facts[$0] } == expected.words + ["2"])
        }
    }

    @Test(
        "A title cannot add a header to a download, or lead a saved film out of the user's folder")
    func keepsTitlesAsText() throws {
        let workspace = try Workspace()
        try workspace.write("config/user-dirs.dirs", "XDG_VIDEOS_DIR=\"$HOME/Vidéos\"\n")
        let studio = try RunningStudio(in: workspace)
        let project = try studio.project(timeline: film)
        try #require(try studio.call("PATCH \(project)?title=../a%22;b=%C3%A9").status == 200)
        try studio.call("POST \(project)/exports/prores")
        try studio.poll("GET \(project)/exports") { $0.contains("done") }
        let head = try studio.call("GET \(project)/exports/prores/file").head
        #expect(
            head.contains(/content-disposition: attachment; filename\*=utf-8''(%\w\w)+(\r\n|$)/))
        let saved = try studio.call("POST \(project)/exports/prores/save").string("path")
        #expect(saved == studio.workspace["Vidéos/-a-;b=é ProRes.mov"].path)
    }

    @Test("An export that is cancelled, or that the server's end stops, leaves no file")
    func cancelsExports() throws {
        let studio = try RunningStudio()
        let project = try studio.project(timeline: film.replacing("0.2", with: "80000"))
        func files() throws -> String {
            try studio.workspace.run("ls -A cache/halation/exports".words).output
        }
        for isServerStopped in [false, true] {
            try studio.call("POST \(project)/exports/hdr")
            try studio.poll("GET \(project)/exports") { $0.contains("secondsLeft") }
            if isServerStopped {
                try studio.stop()
            } else {
                let cancelled = try studio.call("POST \(project)/exports/hdr/cancel")
                #expect(try cancelled.string("state") == "none")
            }
            #expect(try files().isEmpty)
        }
    }

    @Test("Saving an effect replaces none unless it is told to, and takes no broken one")
    func savesEffects() throws {
        let studio = try RunningStudio()
        let shader = "vec4 color(vec4 pixel) {\n    return pixel;\n}\n"
        #expect(try studio.call("PUT effects/mine", body: shader).status == 200)
        for name in ["mine", "sepia"] {
            #expect(try studio.call("PUT effects/\(name)", body: "// New\n" + shader).status == 409)
        }
        let broken = try studio.call(
            "PUT effects/mine?replace=true", body: shader.replacing("pixel;", with: "x;"))
        #expect(broken.status == 400 && broken.text.contains(#""place":"2""#))
        #expect(try studio.call("GET effects/mine").text == shader)
        #expect(try studio.call("GET effects/wipe").text.contains("vec4 transition"))
    }

    @Test("The sample project has three clips and a song, all in the library, and can be drawn")
    func makesSample() throws {
        let studio = try RunningStudio()
        let project = "projects/\(try studio.call("POST projects?sample=true").string("id"))"
        let text = try studio.call("GET \(project)").text
        #expect(
            text.matches(of: /"linked":false,"missing":false,"kind":"(\w+)"/).map(\.1)
                .sorted() == ["sound", "still", "still", "still"])
        #expect(try studio.call("GET \(project)/thumbnail").head.contains("image/jpeg"))
    }
}

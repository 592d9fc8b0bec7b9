import HalationTestbed

/// Exports with their options, their downloads, and rendering ahead.
@Suite struct ExportRouteTests {
    private let studio: RunningStudio
    private let project: String

    /// Two clips, whose frames show the numbers 0 to 5 and 100 to 105.
    init() throws {
        studio = try RunningStudio()
        project = try studio.project()
        let clips = try [0, 100].map { [studio, project] first in
            try studio.workspace.makeClip("\(first).mp4", seconds: 0.2, first: first)
            let added = try studio.call(
                "POST \(project)/media?name=\(first).mp4", body: "@\(first).mp4")
            return #"{"source": "\#(try added.string("source"))"}"#
        }
        let film = #"{"clips": [\#(clips.joined(separator: ","))]}"#
        try #require(try studio.save(film, to: project).status == 200)
    }

    private func export(_ preset: String, query: String = "", to name: String) throws {
        let route = "\(project)/exports/\(preset)"
        try #require(try studio.call("POST \(route)?\(query)").status == 200)
        try studio.poll("GET \(route)") { !$0.contains("running") }
        try studio.workspace.run(
            ["curl", "-sf", "--noproxy", "*", "-o", name, "\(studio.address)api/\(route)/file"])
    }

    @Test("A range exports its own frames, and options that mean nothing are refused")
    func exportsRange() throws {
        try export("prores", query: "start=0.1&end=0.3", to: "part.mov")
        #expect(try studio.workspace.frameNumbers("part.mov") == [3, 4, 5, 100, 101, 102])
        for query in ["presets=", "presets=8k", "presets=4k&quality=best", "presets=4k&end=soon"] {
            #expect(try studio.call("POST \(project)/exports?\(query)").status == 400, "\(query)")
        }
    }

    @Test("A download has the ranges and the HEAD of RFC 9110, and an upload its 100 Continue")
    func speaksHTTP() throws {
        try export("still", to: "still.png")
        let size = try studio.workspace.bytes("still.png").count
        let file = "\(studio.address)api/\(project)/exports/still/file"
        // PNG starts with a byte and its name, and ends with IEND and that chunk's CRC.
        let start = try studio.fetch(file, ["-r", "1-3"])
        #expect(start.status == 206 && start.text == "PNG")
        #expect(start.head.contains("content-range: bytes 1-3/\(size)"))
        #expect(try studio.fetch(file, ["-r", "-8"]).text.hasPrefix("IEND"))
        #expect(try studio.fetch(file, ["-r", "\(size)-"]).status == 416)
        let head = try studio.fetch(file, ["--head"])
        #expect(head.status == 200 && head.head.contains("content-length: \(size)"))

        let upload = try studio.call(
            "POST \(project)/media?name=still.png", body: "@still.png",
            options: ["-H", "Expect: 100-continue", "--expect100-timeout", "60"])
        #expect(upload.status == 100 && upload.text.hasPrefix("HTTP/1.1 200"))
    }

    @Test("Rendering ahead stops before the cache passes its limit")
    func staysWithinCache() throws {
        try studio.stop()
        let small = try RunningStudio(in: studio.workspace, options: "--no-browser --cache-size 1M")
        let film = """
            {"output": {"size": "128x72", "fps": 5},
             "clips": [{"color": "#808080", "duration": 600, "effects": ["grain"]}]}
            """
        try #require(try small.save(film, to: project).status == 200)
        try small.call("PUT \(project)/ahead?preset=720p")
        let ended = try small.poll("GET \(project)/ahead") { !$0.contains("running") }
        #expect(try JSON(parsing: ended)["state"] == "full".json, "\(ended)")
        let sizes = try small.workspace.run("find cache -path */segments/* -printf %s\\n".words)
        #expect(sizes.output.words.compactMap { Int($0) }.reduce(0, +) <= 1 << 20)
    }

    @Test("What is rendered ahead is the export, and counts only until the next edit")
    func rendersAhead() throws {
        #expect(try studio.call("PUT \(project)/ahead?preset=sound").status == 400)
        try studio.call("PUT \(project)/ahead?preset=720p&frame=8")
        let done = try studio.poll("GET \(project)/ahead") { !$0.contains("running") }
        let json = try JSON(parsing: done)
        #expect(json["state"] == "done".json && json["ready"] == [[0, 12]].json, "\(done)")

        func segments() throws -> String {
            let list = "find cache/halation/files-v1/segments -type f -printf '%i %s\\n' | sort"
            return try studio.workspace.run(["sh", "-c", list]).output
        }
        let kept = try segments()
        try export("720p", to: "film.mp4")
        #expect(try !kept.isEmpty && segments() == kept)
        #expect(try studio.workspace.frameNumbers("film.mp4") == Array(0..<6) + Array(100..<106))

        try #require(
            try studio.save(#"{"clips": [{"color": "white"}]}"#, to: project).status == 200)
        #expect(try studio.call("GET \(project)/ahead").string("state") == "none")
        #expect(try studio.call("GET \(project)/exports/720p").members()["old"] == true.json)
    }
}

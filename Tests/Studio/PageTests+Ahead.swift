import HalationTestbed

extension PageTests {
    /// Work at the lowest priority would starve beside other tests, so these run alone too.
    @Suite struct RenderingAhead {
        private let studio: RunningStudio
        private let project: String

        init() throws {
            studio = try RunningStudio()
            project = try studio.numberedProject()
        }

        @Test("Rendering ahead stops before the cache passes its limit")
        func staysWithinCache() throws {
            try studio.stop()
            let small = try RunningStudio(
                in: studio.workspace, options: "--no-browser --cache-size 1M")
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
            try studio.export(project, as: "720p", to: "film.mp4")
            #expect(try !kept.isEmpty && segments() == kept)
            #expect(
                try studio.workspace.frameNumbers("film.mp4") == Array(0..<6) + Array(100..<106))

            try #require(
                try studio.save(#"{"clips": [{"color": "white"}]}"#, to: project).status == 200)
            #expect(try studio.call("GET \(project)/ahead").string("state") == "none")
            #expect(try studio.call("GET \(project)/exports/720p").members()["old"] == true.json)
        }
    }
}

import HalationTestbed

/// What one server leaves for the next.
@Suite struct RestartTests {
    /// Another server in the same home. It takes any free port if the last one has been taken.
    private func successor(of studio: RunningStudio) throws -> RunningStudio {
        try studio.stop()
        return try RunningStudio(in: studio.workspace)
    }

    @Test("The next server shows the last one's proof, and its token under that one's pad, once")
    func handsOver() throws {
        func offer(of studio: RunningStudio) throws -> RunningStudio.Answer {
            try studio.fetch("http://127.0.0.1:\(studio.port)/handover")
        }
        var first = try RunningStudio()
        #expect(try offer(of: first).members().isEmpty)
        var (key, second) = (try first.call("GET handover"), try successor(of: first))
        // Any program may be given the port in the moment that it is free.
        for _ in 0..<3 where second.port != first.port {
            first = second
            (key, second) = (try first.call("GET handover"), try successor(of: first))
        }
        try #require(second.port == first.port)

        let shown = try offer(of: second)
        let numbers = try [shown.string("masked"), key.string("pad")].map {
            try #require(UInt128($0, radix: 16))
        }
        #expect(try shown.string("proof") == key.string("proof"))
        #expect(
            numbers[0] ^ numbers[1] == UInt128(second.address.split(separator: "/")[2], radix: 16))
        #expect(try second.call("GET handover").string("pad") != key.string("pad"))
        #expect(try second.fetch(first.address + "api/handover").status == 403)

        let page = try second.fetch(first.address, ["-H", "Sec-Fetch-Dest: document"])
        #expect(page.status == 403 && page.head.contains("text/html"))
        #expect(try second.fetch(second.address + "edit.html").head.contains("no-store"))
    }

    @Test("A project of a version 1 library is served with its timeline and its history")
    func opensReleasedLibrary() throws {
        let workspace = try Workspace()
        let fixture = Workspace.project.appending(path: "Tests/Fixtures/version-1/library.sql")
        let load = """
            import sqlite3, sys
            sqlite3.connect(sys.argv[1]).executescript(open(sys.argv[2], encoding="utf-8").read())
            """
        try workspace.run("mkdir -p data/halation/projects".words)
        try workspace.run([
            "python3", "-c", load, "data/halation/projects/library.sqlite", fixture.path,
        ])
        let studio = try RunningStudio(in: workspace)
        let path = "projects/75650663a3de"
        let clip = try studio.call("GET \(path)").members("timeline", "clips", "1")
        #expect(clip["source"] == "/footage/dunes.mp4".json && clip["effects"] == nil)
        let redone = try studio.call("POST \(path)/redo?revision=\(studio.revision(of: path))")
        #expect(try redone.members("timeline", "clips", "1")["effects"] == ["sepia"].json)
    }

    @Test("An export that a restart has cut off is said to have failed, until that is dismissed")
    func tellsOfCutOffExport() throws {
        let first = try RunningStudio()
        let film = #"{"output": {"size": "64x64"}, "clips": [{"color": "white", "duration": 8e4}]}"#
        let route = "\(try first.project(timeline: film))/exports/prores"
        try first.call("POST \(route)")
        try first.poll("GET \(route)") { $0.contains("secondsLeft") }
        let second = try successor(of: first)
        #expect(try second.call("GET \(route)").members("error")["code"] == "interrupted".json)
        #expect(try second.call("POST \(route)/cancel").string("state") == "none")
    }
}

import HalationTestbed

@Suite struct GuardTests {
    private let studio: RunningStudio
    private let webSocket = [
        "Connection: Upgrade", "Upgrade: websocket", "Sec-WebSocket-Version: 13",
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
    ].flatMap { ["-H", $0] }

    init() throws {
        studio = try RunningStudio()
    }

    @Test("It listens on the loopback address alone")
    func listensOnLoopback() throws {
        let port = String(try #require(Int(studio.port)), radix: 16, uppercase: true)
        let tables = try studio.workspace.run(["sh", "-c", "cat /proc/net/tcp*"]).output
        let listening = tables.split(separator: "\n").map { String($0).words }
            .filter { $0[3] == "0A" && $0[1].hasSuffix(":\(port)") }
        #expect(listening.map { $0[1] } == ["0100007F:\(port)"])
    }

    @Test("Nothing is served without the token, which is new each time")
    func needsToken() throws {
        let (project, root) = (try studio.project(), "http://127.0.0.1:\(studio.port)")
        let token = studio.address.dropFirst(root.count + 1).dropLast()
        let other = try RunningStudio().address.split(separator: "/")[2]
        #expect(token.count == 32 && token != other)
        for prefix in ["", "/\(other)", "/\(token.dropLast())", "/\(token)0"] {
            for path in ["/", "/editor.js", "/api/projects"] {
                #expect(try studio.fetch(root + prefix + path).status == 403)
            }
            #expect(
                try studio.fetch("\(root)\(prefix)/api/\(project)/preview", webSocket).status == 403
            )
        }
        #expect(try studio.fetch(studio.address).status == 200)
        #expect(try studio.fetch("\(root)/\(token)").head.contains("location: /\(token)/"))
    }

    @Test("Another site's requests are refused, even with the token")
    func checksHostAndOrigin() throws {
        let (project, port) = (try studio.project(), studio.port)
        let foreign = [
            "Host: other.example:\(port)", "Host: 127.0.0.1.other.example", "Host: localhost:1@x",
            "Origin: http://other.example", "Origin: null", "Origin: http://127.0.0.1:1",
        ]
        for header in foreign {
            #expect(try studio.call("DELETE \(project)", options: ["-H", header]).status == 403)
            let preview = try studio.call(
                "GET \(project)/preview", options: ["-H", header] + webSocket)
            #expect(preview.status == 403)
        }
        let asking = [
            "-H", "Origin: http://other.example", "-H", "Access-Control-Request-Method: PUT",
        ]
        #expect(
            try !studio.call("OPTIONS projects", options: asking).head.contains("access-control"))
        let own = ["-H", "Host: localhost:\(port)", "-H", "Origin: http://localhost:\(port)"]
        #expect(try studio.call("GET \(project)", options: own).status == 200)
    }

    @Test("The page may load nothing from elsewhere, and run nothing inline")
    func sendsPolicy() throws {
        let head = try studio.fetch(studio.address + "edit.html").head
        #expect(head.contains("content-security-policy: default-src 'self';"))
        #expect(head.contains("frame-ancestors 'none'") && head.contains("nosniff"))
        #expect(!head.contains("unsafe"))
    }

    @Test("No address leads to a file outside the library")
    func servesNoOtherFile() throws {
        let secret = try studio.workspace.write("secret.glsl", "// hidden words")
        let project = try studio.project()
        let escaped = secret.path.replacing("/", with: "%2F")
        let paths = [
            "../secret.glsl", "..%2Fsecret.glsl", escaped, "api/effects/\(escaped)",
            "api/effects/..%2F..%2F..%2Fsecret", "api/starters/\(escaped)",
            "api/\(project)/media/\(escaped)/waveform", "api/\(project)/exports/\(escaped)/file",
        ]
        for path in paths {
            let answer = try studio.fetch(studio.address + path)
            #expect((400...404).contains(answer.status), "\(path)")
            #expect(!answer.text.contains("hidden words"))
        }
        let shader = "vec4 color(vec4 pixel) { return pixel; }"
        #expect(try studio.call("PUT effects/..%2Fout", body: shader).status == 400)
        #expect(!studio.workspace["config/halation/out.glsl"].exists)
    }

    @Test("A posted timeline or shader reads only what the user linked")
    func confinesTimelines() throws {
        let (workspace, project) = (studio.workspace, try studio.project())
        let clip = try workspace.makeClip("outside.mp4", seconds: 0.2).path
        let shader = try workspace.write("outside.glsl", "vec4 color(vec4 pixel) { return pixel; }")
            .path
        let clips = [
            #"{"source": "\#(clip)"}"#, #"{"source": "../../../outside.mp4"}"#,
            #"{"color": "black", "effects": ["\#(shader)"]}"#,
            #"{"text": "a", "style": {"font": "\#(shader)"}}"#,
        ].map { #"{"clips": [\#($0)]}"# }
        for timeline in clips {
            for answer in [
                try studio.call("POST \(project)/frames/0", body: timeline),
                try studio.save(timeline, to: project),
            ] {
                #expect(
                    answer.status == 403 && answer.text.contains("forbidden-file"), "\(timeline)")
            }
        }

        let image =
            "uniform sampler2D paper = \"\(clip)\";\nvec4 effect(vec2 uv) { return texture(paper, uv); }"
        for text in ["#include \"\(shader)\"\n", image] {
            #expect(try studio.call("POST drafts", body: text).text.contains("forbidden-file"))
            #expect(try studio.call("PUT effects/mine", body: text).status == 403)
        }

        try #require(try studio.halation("project import Test --link outside.mp4").status == 0)
        #expect(try studio.call("POST \(project)/frames/0", body: clips[0]).status == 200)
    }

    @Test("A body past its limit is refused before it is sent")
    func limitsBodies() throws {
        let project = try studio.project()
        let limits = [
            ("PUT \(project)/timeline?revision=0", 64 << 20), ("POST drafts", 1 << 20),
            ("POST \(project)/media?name=a.mp4", 1 << 60),
        ]
        for (route, limit) in limits {
            #expect(
                try studio.call(route, options: ["-H", "Content-Length: \(limit + 1)"]).status
                    == 413)
        }
        let unmeasured = ["-H", "Transfer-Encoding: chunked"]
        #expect(try studio.call("POST drafts", options: unmeasured).status == 411)
    }

    @Test("An upload that breaks off leaves no record and no file")
    func brokenUploadLeavesNothing() throws {
        let (workspace, project) = (studio.workspace, try studio.project())
        try workspace.write("part", bytes: repeatElement(7, count: 3 << 20))
        let sender = try Subprocess(
            [
                "curl", "--noproxy", "*", "-H", "Expect:", "-H", "Content-Length: \(9 << 20)",
                "--data-binary", "@part",
                "\(studio.address)api/\(project)/media?name=half.mp4",
            ], in: workspace.folder)
        func copies() -> String {
            (try? workspace.run("find data -name half.mp4".words).output) ?? "?"
        }
        try studio.poll("GET \(project)") { $0.contains("loading") && copies().contains("half") }
        sender.send(SIGKILL)
        _ = try sender.wait()
        try studio.poll("GET \(project)") { $0.contains(#""media":[]"#) && copies().isEmpty }
    }

    @Test("An edit of an earlier revision is refused, and changes nothing")
    func refusesStaleEdits() throws {
        let project = try studio.project()
        let old = try studio.revision(of: project)
        #expect(try studio.save(#"{"clips": [{"text": "kept"}]}"#, to: project).status == 200)
        let late = try studio.save(#"{"clips": [{"text": "late"}]}"#, to: project, revision: old)
        #expect(late.status == 409 && late.text.contains("stale-edit"))
        #expect(try studio.call("POST \(project)/undo?revision=\(old)").status == 409)
        #expect(try studio.call("GET \(project)").text.contains("kept"))
    }

    @Test("Previews that connect at once stay within the limit of 96, and free their places")
    func limitsPreviews() throws {
        let address = "\(studio.address)api/\(try studio.project())/preview"
        let statuses = try studio.workspace.run([
            "python3", Workspace.script("crowd.py"), address, "110",
        ]).output.words
        #expect(statuses.count { $0 == "101" } == 96 && statuses.count { $0 == "503" } == 14)
    }

    @Test("Odd values get an answer, and the server lives on")
    func survivesOddValues() throws {
        let project = try studio.project()
        let film = #"{"output": {"size": "64x64"}, "clips": [{"color": "white"}]}"#
        for value in [
            "", "-1", "0", "\(Int.max)", "\(Int.min)", "\(Int.max)p", "0x0", "1e99", "%00", "%ff%",
            "nan",
        ] {
            for route in [
                "POST \(project)/frames/", "POST \(project)/frames/0?size=",
                "PUT \(project)/timeline?revision=",
                "PATCH \(project)?title=", "GET projects/", "PUT effects/",
                "GET \(project)/thumbnail?revision=", "GET \(project)/exports/",
            ] {
                let status = try studio.call(route + value, body: film).status
                #expect((200..<500).contains(status), "\(route)\(value)")
            }
        }
    }
}

import HalationTestbed

/// The routes and keys that scripts depend on. None of them may change.
@Suite final class RouteTests {
    private let studio: RunningStudio
    /// What stands for each word in capitals in a route, by the part before it.
    private var names = [
        "frames": "1", "effects": "mine", "starters": "color", "exports": "prores",
    ]
    private var (routesCalled, keysSeen) = (Set<String>(), Set<String>())

    private let summary = "id title created modified deleted revision clips"
    private var project: String { "\(summary) layers canUndo canRedo" }
    private let medium =
        "id name state error path linked missing kind duration width height sound bytes source"
    private let effect = "name kind summary file parameters"
    private let job = "preset title summary state"
    private let ahead = "revision state"
    private let error = "code file place message"

    init() throws {
        studio = try RunningStudio()
    }

    @Test("Each route of docs/studio.md answers with the keys that it lists")
    func manualIsTrue() throws {
        try projects()
        try media()
        try effects()
        try exports()
        try renderingAhead()

        let page = try InputFile.text(
            at: Workspace.project.appending(path: "docs/studio.md"), limit: 1 << 20)
        let routes = page.matches(of: /\n\| `([A-Z]+ [^`?]+)/).map { String($0.1) }
        #expect(Set(routes) == routesCalled)
        let table = try #require(page.firstMatch(of: /(?s)\| Object \| Keys.*?\n\n/)).0
        #expect(Set(table.matches(of: /`(\w+)`/).map { String($0.1) }) == keysSeen)
    }

    /// Calls a route as the manual writes it, and expects it to succeed.
    @discardableResult
    private func call(_ route: String, body: String? = nil) throws -> RunningStudio.Answer {
        routesCalled.insert(String(route.prefix { $0 != "?" }))
        let filled = route.replacing(/(\w+)\/[A-Z]+/) { "\($0.1)/\(names[String($0.1)] ?? "")" }
        let answer = try studio.call(filled, body: body)
        #expect(answer.status == 200, "\(route): \(answer.text)")
        return answer
    }

    private func expect(
        _ members: [String: JSON], has keys: String, at place: SourceLocation = #_sourceLocation
    ) {
        #expect(members.keys.sorted() == keys.words.sorted(), sourceLocation: place)
        keysSeen.formUnion(keys.words)
    }

    private func projects() throws {
        let made = try call("POST projects?title=First")
        expect(try made.members(), has: project)
        #expect(try made.string("created").wholeMatch(of: /[\d-]{10}T[\d:]{8}Z/) != nil)
        names["projects"] = try made.string("id")
        expect(try call("GET handover").members(), has: "proof pad")
        expect(try call("GET projects").members("0"), has: summary)
        #expect(try call("PATCH projects/ID?title=Trip").string("title") == "Trip")
        #expect(try call("DELETE projects/ID").string("deleted").hasSuffix("Z"))
        #expect(try call("POST projects/ID/restore").members()["deleted"] == .null)
        #expect(try call("POST projects/ID/duplicate").string("title") == "Trip copy")

        let path = "projects/\(try made.string("id"))"
        func revision() throws -> String { try "?revision=\(studio.revision(of: path))" }
        #expect(try studio.call("GET \(path)/thumbnail").status == 204)
        let film =
            #"{"output": {"size": "128x72"}, "clips": [{"color": "white", "duration": 0.1}]}"#
        expect(
            try call("PUT projects/ID/timeline" + revision(), body: film).members(), has: project)
        for (step, clips) in [("undo", 0), ("redo", 1)] {
            let whole = try call("POST projects/ID/\(step)" + revision()).members()
            expect(whole, has: "\(project) media timeline")
            #expect(whole["clips"] == clips.json)
        }
        #expect(try call("GET projects/ID/thumbnail").head.contains("no-store"))
        #expect(try call("GET projects/ID/thumbnail" + revision()).head.contains("immutable"))
        #expect(
            try call("POST projects/ID/frames/NUMBER?size=36p", body: film).head.contains("jpeg"))
        for route in ["POST \(path)/frames/3", "GET projects/none/thumbnail", "GET nothing"] {
            let refusal = try studio.call(route, body: film)
            #expect(refusal.status == 404, "\(route)")
            expect(try refusal.members("error"), has: error)
        }
        // The browser's tests listen to what it says.
        #expect(try studio.call("GET \(path)/preview").status == 426)
        routesCalled.insert("GET projects/ID/preview")
    }

    private func media() throws {
        try studio.workspace.makeClip("a.mp4", seconds: 0.2, sound: "sin(2000*t)")
        let added = try call("POST projects/ID/media?name=a.mp4", body: "@a.mp4")
        expect(try added.members(), has: medium)
        names["media"] = try added.string("id")
        let strip = try call("GET projects/ID/media/ID/thumbnails").head
        #expect(strip.contains("halation-count: ") && strip.contains("halation-interval: "))
        #expect(try call("GET projects/ID/media/ID/waveform").head.contains("halation-rate: 50"))

        // The command says the same, apart from what only a timeline needs.
        let shown = try studio.halation("project show Trip --json").output
        let printed = RunningStudio.Answer(status: 200, head: "", text: shown)
        let whole = try call("GET projects/ID")
        func shared(_ members: [String: JSON]) -> [String: JSON] {
            members.filter { !["timeline", "media", "source"].contains($0.key) }
        }
        #expect(try shared(whole.members()) == shared(printed.members()))
        #expect(try shared(whole.members("media", "0")) == printed.members("media", "0"))

        expect(try call("DELETE projects/ID/media/ID").members(), has: medium)
        #expect(try call("GET projects/ID").members("media").isEmpty)
        let failed = try call("POST projects/ID/media?name=b.mp4", body: "No film")
        #expect(try failed.string("state") == "failed")
        expect(try failed.members(), has: medium)

        let cue = "1\n00:00:01,500 --> 00:00:02,000\n<i>Hello</i>\n"
        names["media"] = try call("POST projects/ID/media?name=a.srt", body: cue).string("id")
        let cues = try call("GET projects/ID/media/ID/cues").members("0")
        expect(cues, has: "start end text bold italic")
        #expect(
            [cues["start"], cues["text"], cues["italic"]] == [
                Double(1.5).json, "Hello".json, true.json,
            ])
    }

    private func effects() throws {
        let starter = try call("GET starters/KIND").text
        expect(try call("POST drafts", body: starter).members("effect"), has: effect)
        expect(try call("POST drafts", body: "No shader").members("error"), has: error)
        expect(try call("PUT effects/NAME", body: starter).members(), has: effect)
        #expect(try call("GET effects/NAME").text == starter)
        try studio.workspace.write("config/halation/effects/aaa.glsl", "No shader")
        #expect(try call("GET sound-effects").text.contains("highpass"))
        let list = try call("GET effects")
        expect(try list.members("0"), has: effect)
        #expect(try list.members("0")["kind"] == "broken".json)

        let shader = """
            // For example: by=2
            uniform float by = 1.0;
            vec4 color(vec4 pixel) { return pixel * by; }
            """
        let source = try call("POST projects/ID/media?name=c.glsl", body: shader).string("source")
        let own = try call("GET projects/ID/effects")
        expect(try own.members("0"), has: "\(effect) example")
        #expect(try own.members("0")["name"] == source.json)
        #expect(try own.members("0", "example") == ["by": 2.json])
    }

    private func exports() throws {
        let (route, path) = ("projects/ID/exports/PRESET", "projects/\(names["projects"] ?? "")")
        func export(until word: String) throws -> [String: JSON] {
            try call("POST \(route)")
            let text = try studio.poll("GET \(path)/exports/prores") { $0.contains(word) }
            return try RunningStudio.Answer(status: 200, head: "", text: text).members()
        }
        expect(try call("GET projects/ID/exports").members("0"), has: job)
        expect(try export(until: "done"), has: "\(job) bytes started old")
        #expect(try call("GET \(route)/file").head.contains("attachment"))
        #expect(try call("POST \(route)/save").string("path").hasSuffix("Trip ProRes.mov"))

        let long = #"{"output": {"size": "64x64"}, "clips": [{"color": "white", "duration": 8e4}]}"#
        try #require(try studio.save(long, to: path).status == 200)
        expect(try export(until: "secondsLeft"), has: "\(job) fraction secondsLeft")
        #expect(try call("POST \(route)/cancel").string("state") == "done")
        #expect(try call("DELETE \(route)").string("state") == "none")

        try #require(try studio.save(#"{"clips": []}"#, to: path).status == 200)
        expect(try export(until: "failed"), has: "\(job) error")
        #expect(try call("GET \(route)").string("state") == "failed")
        let both = try call("POST projects/ID/exports?presets=sound,still")
        #expect(
            try ["0", "1"].map { try both.members($0)["preset"] } == ["sound".json, "still".json])
    }

    private func renderingAhead() throws {
        // By ITU-R BS.1770, a tone of 1 kHz on both sides has as many LUFS as its peak has dBFS.
        try studio.workspace.ffmpeg("-f lavfi -i aevalsrc=0.1*sin(2*PI*1000*t):d=2:c=stereo a.wav")
        let song = try call("POST projects/ID/media?name=a.wav", body: "@a.wav").string("source")
        func film(seconds: Double) -> String {
            """
            {"output": {"size": "64x64", "fps": 10}, "layers": [{"source": "\(song)"}],
             "clips": [{"color": "white", "duration": \(seconds)}]}
            """
        }
        let levels = try call("POST projects/ID/loudness", body: film(seconds: 2)).members()
        expect(levels, has: "loudness truePeak")
        #expect(levels.values.allSatisfy { abs((Double($0.text().trimmed) ?? 0) + 20) < 0.1 })

        let path = "projects/\(names["projects"] ?? "")"
        try #require(try studio.save(film(seconds: 0.3), to: path).status == 200)
        expect(try call("GET projects/ID/ahead").members(), has: ahead)
        expect(
            try call("PUT projects/ID/ahead?preset=720p").members(), has: "\(ahead) preset ready")
        #expect(try call("DELETE projects/ID/ahead").string("state") == "none")
    }
}

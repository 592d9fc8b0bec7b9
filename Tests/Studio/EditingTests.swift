import HalationTestbed

@Suite struct EditingTests {
    private struct Step: Decodable {
        let move: String
        let index: Int
        let timeline: String
        let frames: [Range<Int>]
    }

    @Test(
        "After any edit in the page, the engine puts each clip where the page drew it",
        arguments: ["30", "30000/1001", "24"])
    func pageAgreesWithEngine(fps: String) async throws {
        let workspace = try Workspace()
        try workspace.makeClip("a.mp4", rate: 24, seconds: 1.25)
        try workspace.makeClip("b.mp4", rate: Rational(30_000, 1_001), seconds: 3)
        try workspace.ffmpeg("-f lavfi -i color=s=64x64 -frames:v 1 c.png")
        let engine = try TestDevice.quickest.engine()
        var files: [String] = []
        for name in ["a.mp4", "b.mp4", "c.png"] {
            try await files.append(
                "\(name)=\(engine.probe(workspace[name]).duration?.description ?? "")")
        }
        let printed = try workspace.run(["node", Workspace.script("edits.mjs"), fps] + files).bytes
        let steps = try JSONDecoder().decode([Step].self, from: Data(printed))
        #expect(Set(steps.map(\.move)).count == 18)

        var before: Composition?
        for step in steps {
            let film = try await engine.build(
                Timeline(json: step.timeline, folder: workspace.folder))
            try #require(
                film.picture.clips.map(\.frames) == step.frames, "\(step.move): \(step.timeline)")
            #expect(film.warnings.isEmpty)
            if step.move == "split", let before {
                let whole = Self.sourceTimes(of: before.picture.clips[step.index])
                // A loop is also cut where it next starts over.
                let added = film.clipFrames.count - before.clipFrames.count
                let parts = film.picture.clips[step.index...step.index + added].flatMap(
                    Self.sourceTimes)
                #expect(parts.count == whole.count, "\(step.timeline)")
                #expect(zip(parts, whole).allSatisfy { abs($0 - $1) < 1e-5 }, "\(step.timeline)")
            }
            before = film
        }
    }

    private static func properties() throws -> [String] {
        try Workspace().run(["node", Workspace.script("properties.mjs")]).output
            .split(separator: "\n").map(String.init)
    }

    @Test("The page's edits have each property on random films", arguments: try properties())
    func holds(property: String) throws {
        try Workspace().run(["node", Workspace.script("properties.mjs"), property])
    }

    /// A still has the same picture at all times.
    private static func sourceTimes(of clip: PlacedClip) -> [Double] {
        (0..<clip.frames.count).map {
            clip.picture?.source?.isStill == true ? 0 : clip.clock.cutoff($0).seconds
        }
    }
}

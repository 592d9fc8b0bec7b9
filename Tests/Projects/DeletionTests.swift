import HalationTestbed

@testable import HalationProjects

struct DeletionTests {
    let fixture: TestLibrary
    let library: ProjectLibrary
    let id: Project.ID

    init() async throws {
        fixture = try TestLibrary()
        library = try await fixture.open()
        id = try await library.create("Trip").id
    }

    @Test("A deleted project comes back with its history for 30 days, and then goes")
    func thirtyDays() async throws {
        try await library.importMedia([fixture.still("a.ppm", seed: 1)], into: id)
        let before = try await library.project(id)
        func delete(hoursAgo hours: Int) async throws -> ProjectLibrary {
            try await library.delete(id)
            try fixture.database().run(
                "UPDATE projects SET deleted = deleted - \(hours * 3_600_000)")
            return try await fixture.open()
        }
        let later = try await delete(hoursAgo: 30 * 24 - 1)
        #expect(try await later.projects().isEmpty)
        let refusal = try await failure { try await later.undo(id) }
        #expect(refusal.code == .unknownProject && refusal.message.contains("restore \(id)"))
        #expect(try await later.restore(id) == before)
        #expect(fixture.storedNames == ["a.ppm"])
        #expect(try await delete(hoursAgo: 30 * 24 + 1).projects(includingDeleted: true).isEmpty)
        #expect(fixture.storedNames.isEmpty && fixture.jobs.isEmpty)
    }

    @Test("A copy stays while another project or an undo step uses it, and originals always do")
    func sharing() async throws {
        let names = ["own", "shared", "undone", "linked"].map { $0 + ".ppm" }
        let files = try names.enumerated().map { try fixture.still($1, seed: $0) }
        let media = try await library.importMedia(Array(files[..<3]), into: id)
        try await library.importMedia([files[3]], into: id, linking: true)
        let other = try await library.create("Other").id
        try await library.importMedia([files[1]], into: other, appending: false)
        let borrowed = Timeline(clips: [Clip(source: try #require(media[2].url))])
        try await library.save(borrowed, to: other, basedOn: 1)
        try await library.undo(other)
        try await library.delete(other)
        try await library.delete(id, now: true)
        #expect(fixture.storedNames == ["shared.ppm", "undone.ppm"])
        try await library.delete(other, now: true)
        #expect(fixture.storedNames.isEmpty && fixture.jobs.isEmpty)
        #expect(files.allSatisfy { $0.exists })
    }

    @Test("A media item cannot go while the timeline uses it, and undo brings it back")
    func removal() async throws {
        let used = try await library.importMedia([fixture.still("a.ppm", seed: 1)], into: id)[0]
        let spare = try await library.importMedia(
            [fixture.still("b.ppm", seed: 2)], into: id, appending: false)[0]
        try await library.removeMedia(spare.id, from: id)
        #expect(
            try await failure { try await library.removeMedia(used.id, from: id) }.file == "a.ppm")
        try await library.undo(id)
        try await library.removeMedia(used.id, from: id)
        #expect(try await library.media(of: id).isEmpty && fixture.storedNames == ["a.ppm"])
        try await library.redo(id)
        #expect(try await library.media(of: id) == [used])
        // An edit after an undo drops the last step that named it.
        try await library.save(Timeline(words: ["a"]), to: id, basedOn: library.undo(id).revision)
        _ = try await fixture.open()
        #expect(fixture.storedNames.isEmpty)
    }

    @Test(
        "Cached pictures go with the last project that uses their source", arguments: [false, true])
    func previews(linking: Bool) async throws {
        var settings = EngineSettings()
        (settings.cacheFolder, settings.device) = (fixture.workspace["cache"], .cpu)
        let engine = CompositionEngine(settings)
        let library = try await ProjectLibrary(folder: fixture.folder, engine: engine)
        func cachedFiles() throws -> Set<String> {
            Set(try fixture.workspace.run("find cache -type f -size +0".words).output.words)
        }
        let clip = try fixture.workspace.makeClip("a.mp4", seconds: 1, sound: "sin(900*t)")
        let url = try #require(
            try await library.importMedia([clip], into: id, linking: linking)[0].url)
        _ = try await engine.thumbnails(of: url)
        _ = try await engine.waveform(of: url)
        let (twin, before) = (try await library.duplicate(id), try cachedFiles())
        try await library.delete(id, now: true)
        #expect(try cachedFiles() == before)
        try await library.delete(twin.id, now: true)
        #expect(try before.subtracting(cachedFiles()).count >= 2 && clip.exists)
    }

    @Test("The copies outlast the loss of the records")
    func lostRecords() async throws {
        try await library.importMedia([fixture.still("a.ppm", seed: 1)], into: id)
        try FileManager.default.removeItem(at: library.layout.database)
        #expect(try await fixture.open().projects().isEmpty && fixture.storedNames == ["a.ppm"])
    }
}

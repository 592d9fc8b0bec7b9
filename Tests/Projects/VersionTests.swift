import HalationTestbed

@testable import HalationProjects

struct VersionTests {
    let fixture: TestLibrary
    let file: URL

    /// Starts from the library that version 1 wrote. That text must never change.
    init() throws {
        fixture = try TestLibrary()
        file = URL(path: "library.sqlite", in: fixture.folder)
        try fixture.folder.makeFolder()
        let release = Workspace.project.appending(path: "Tests/Fixtures/version-1/library.sql")
        try fixture.database().execute(script: InputFile.text(at: release, limit: 1 << 20))
    }

    @Test("A version 1 library opens, with its projects, history and media")
    func versionOne() async throws {
        let library = try await fixture.open()
        let projects = try await library.projects(includingDeleted: true)
        #expect(projects.map(\.title) == ["Café, \"day\" one", "Outtakes"])
        #expect(projects.map { $0.deleted != nil } == [false, true])
        let project = try await library.project(projects[0].id)
        #expect(project.created == Date(timeIntervalSince1970: 1_790_000_000))
        #expect(project.timeline.sourceNames == ["red.ppm", "dunes.mp4"])
        let media = try await library.media(of: project.id)
        #expect(media.map(\.name) == ["red.ppm", "dunes.mp4", "broken.mov"])
        #expect(media.map(\.state) == [.ready, .ready, .failed])
        #expect(media.map(\.isLinked) == [false, true, false] && media[1].duration == 1.5)
        #expect(try await library.redo(project.id).timeline.clips[1].effects == [Effect("sepia")])
        try await library.undo(project.id)
        #expect(try await library.undo(project.id).timeline.sourceNames == ["red.ppm"])
    }

    @Test("A version 2 library opens, with its history, and no clip is given an end")
    func versionTwo() async throws {
        try FileManager.default.removeItem(at: file)
        let release = Workspace.project.appending(path: "Tests/Fixtures/version-1.1/library.sql")
        try fixture.database().execute(script: InputFile.text(at: release, limit: 1 << 20))
        let library = try await fixture.open()
        let id = try await library.projects()[0].id
        let timeline = try await library.project(id).timeline
        #expect(timeline.clips[0].timeline?.clips[0].color == .white)
        #expect(timeline.clips[1].out == nil && timeline.chapters.map(\.title) == ["Opening"])
        #expect(try await library.media(of: id).map(\.name) == ["dunes.mp4"])
        #expect(try await library.undo(id).timeline.clips.count == 1)
    }

    @Test("A clip whose source now lasts longer keeps its end, so that no layer moves")
    func keepsLengths() async throws {
        let workspace = fixture.workspace
        try workspace.ffmpeg(
            Workspace.numbered(seconds: 1), Workspace.sound("0.1", seconds: 3), "-c:a flac talk.mkv"
        )
        var library = try await fixture.open()
        var title = Clip(color: .white, duration: 0.5)
        title.at = -0.5
        let clips = [
            Clip(source: workspace["talk.mkv"]), Clip(source: workspace["talk.mkv"], out: 0.5),
        ]
        let id = try await library.create("Talk", timeline: Timeline(clips: clips, layers: [title]))
            .id
        let engine = try TestDevice.quickest.engine()
        #expect(try await engine.build(library.project(id).timeline).duration == 3.5)
        try fixture.database().run("PRAGMA user_version = 1")
        library = try await fixture.open()
        #expect(
            try await engine.build(library.project(id).timeline).clipFrames == [0..<30, 30..<45])
    }

    @Test("A copy that differs from a lost file in any byte is not taken for it")
    func relinksExactly() async throws {
        let library = try await fixture.open()
        var bytes = Array("P6\n1 1\n255\n".utf8) + [UInt8](repeating: 0, count: 5 << 20)
        let original = try fixture.workspace.write("a.ppm", bytes: bytes)
        try await library.importMedia([original], into: library.create("New").id, linking: true)
        try FileManager.default.removeItem(at: original)
        let same = try fixture.workspace.write("archive/b.ppm", bytes: bytes)
        bytes[3 << 19] = 1
        try fixture.workspace.write("archive/a.ppm", bytes: bytes)
        let relinks = try await library.relink(in: fixture.workspace["archive"])
        #expect(relinks.first { $0.old == original }?.new == same)
    }

    @Test("Digests and fingerprints are still those that version 1 recorded")
    func sameNames() async throws {
        let library = try await fixture.open()
        let id = try await library.projects()[0].id
        let (known, recorded) = (try await library.media(of: id)[0], try fingerprints())
        let bytes = Array("P6\n1 1\n255\n".utf8) + [255] + [UInt8](repeating: 0, count: 3 << 20)
        let again = try await library.importMedia(
            [fixture.workspace.write("again.ppm", bytes: bytes)], into: id)[0]
        #expect(again.id == known.id && again.url == known.url && !again.isMissing)
        #expect(try fingerprints() == recorded)
    }

    private func fingerprints() throws -> [String?] {
        try fixture.database().run("SELECT fingerprint FROM files ORDER BY 1").map {
            $0["fingerprint"]
        }
    }

    @Test("A migration runs once, and one that fails changes nothing")
    func migrating() throws {
        let (database, before) = (try fixture.database(), try file.contents())
        let adding = Schema.current.migrations + ["ALTER TABLE projects ADD note DEFAULT 'x';"]
        _ = try failure { try Schema(migrations: adding + ["nonsense;"]).prepare(database) }
        #expect(try file.contents() == before)
        for _ in 0..<2 { try Schema(migrations: adding).prepare(database) }
        #expect(try database.run("SELECT note FROM projects").map { $0["note"] } == ["x", "x"])
    }

    @Test("A newer library is refused and left untouched, also by one that had it open")
    func newer() async throws {
        let library = try await fixture.open()
        try fixture.database().run("PRAGMA user_version = 999")
        try fixture.workspace.write("data/halation/projects/incoming/job/part", "a newer job's")
        try await expectRefusal(saying: "version 999")
        #expect(try await failure { try await library.create("New") }.code == .unusableLibrary)
    }

    @Test("A file that is no database is refused and left untouched")
    func damaged() async throws {
        try Data(repeating: 65, count: 10_000).write(to: file)
        try await expectRefusal(saying: "damaged")
    }

    private func expectRefusal(saying words: String) async throws {
        func state() throws -> [String: Data?] {
            let paths = try FileManager.default.subpathsOfDirectory(atPath: fixture.folder.path)
            return Dictionary(
                uniqueKeysWithValues: paths.map {
                    ($0, try? URL(path: $0, in: fixture.folder).contents())
                })
        }
        let before = try state()
        #expect(try await failure { try await fixture.open() }.code == .unusableLibrary)
        let outcome = try fixture.halation("project new New")
        #expect(outcome.status == 1 && outcome.errors.contains(words))
        #expect(try state() == before)
    }
}

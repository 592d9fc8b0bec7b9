import HalationTestbed

@testable import HalationProjects

struct ImportTests {
    let fixture: TestLibrary
    let library: ProjectLibrary
    let id: Project.ID

    init() async throws {
        fixture = try TestLibrary()
        library = try await fixture.open()
        id = try await library.create("Trip").id
    }

    @Test("A folder comes in by number, a failure stops nothing, and it is all one undo step")
    func folder() async throws {
        let workspace = fixture.workspace
        try workspace.write("card/3 broken.mov", "not a film")
        try workspace.write("card/10.xml", "<notes/>")
        try workspace.write("card/._10.mp4", "a resource fork")
        try workspace.write("card/words.srt", "1\n00:00:00,000 --> 00:00:01,000\nHello\n")
        try workspace.makeClip("card/10.mp4", seconds: 1, sound: "0")
        try fixture.still("card/2.ppm", seed: 1)
        for (name, seconds) in [("a", 2.0), ("b", 3)] {
            try workspace.ffmpeg(Workspace.sound("0", seconds: seconds), "card/\(name).wav")
        }
        symlink(".", workspace["card/loop"].path)
        let updates = Guarded<[ImportProgress]>([])
        let media = try await library.importMedia([workspace["card"]], into: id) { update in
            updates.withLock { $0.append(update) }
        }
        #expect(
            media.map(\.name) == ["2.ppm", "3 broken.mov", "10.mp4", "a.wav", "b.wav", "words.srt"])
        #expect(media.map(\.kind) == [.still, nil, .video, .sound, .sound, .subtitles])
        #expect(media.map(\.duration) == [nil, nil, 1, 2, 3, nil])
        #expect(media[2].size == Size(width: 64, height: 64) && media[2].hasSound)
        #expect(media[1].state == .failed && media[1].error?.code == .unsupportedMedia)
        #expect(try await fixture.open().media(of: id) == media)
        let fractions = updates.current.map(\.fraction)
        #expect(fractions == fractions.sorted() && fractions.last == 1)
        #expect(updates.current.first?.media.state == .loading)
        let timeline = try await library.project(id).timeline
        #expect(timeline.sourceNames == ["2.ppm", "10.mp4", "a.wav", "b.wav", "words.srt"])
        #expect(timeline.layers.map(\.at) == [0, 2, 0])
        #expect(try await library.undo(id).timeline.sourceNames.isEmpty)
        #expect(fixture.jobs.isEmpty)
    }

    @Test("Equal content is kept once, however it comes, and a change in any block counts")
    func oneCopy() async throws {
        let first = try fixture.still("a.ppm", seed: 1, bytes: 5 << 20)
        var bytes = try first.contents()
        let twin = try fixture.workspace.write("b.PPM", bytes: bytes)
        let media = try await library.importMedia([first, twin], into: id)
        #expect(media[0] == media[1])
        let other = try await library.create("Other").id
        let rest = Guarded((bytes: [UInt8](bytes)[...], random: SeededGenerator(seed: 1)))
        let uploaded = try await library.importMedia(named: "c.ppm", into: other) {
            rest.withLock { rest in
                let piece = rest.bytes.prefix(rest.random.int(1...1_500_000))
                rest.bytes = rest.bytes.dropFirst(piece.count)
                return piece.isEmpty ? nil : Array(piece)
            }
        }
        #expect(uploaded.name == "c.ppm" && uploaded.url == media[0].url)
        #expect(try fixture.storedNames == ["a.ppm"] && uploaded.url?.contents() == bytes)
        // A fingerprint does not look at this byte.
        bytes[3 << 19] ^= 1
        let changed = try await library.importMedia(
            [fixture.workspace.write("d.ppm", bytes: bytes)], into: id)
        #expect(
            try fixture.storedNames == ["a.ppm", "d.ppm"] && changed[0].url?.contents() == bytes)
    }

    @Test("Importing a file again brings back a copy that was removed by hand")
    func heals() async throws {
        let copy = try await library.importMedia([fixture.still("a.ppm", seed: 1)], into: id)[0].url
        try FileManager.default.removeItem(at: #require(copy))
        #expect(try await library.media(of: id).map(\.isMissing) == [true])
        let again = try fixture.still("b.ppm", seed: 1)
        try await library.importMedia([again], into: id)
        #expect(try copy?.contents() == again.contents())
    }

    @Test("An upload is loading while it lasts, and leaves nothing if it breaks off")
    func brokenUpload() async throws {
        let pieces = BoundedQueue<[UInt8]>(capacity: 1)
        let upload = Task {
            try await library.importMedia(named: "a.mov", into: id) { try pieces.pop() }
        }
        try await onDedicatedThread("test") { _ in
            for _ in 0..<3 { try pieces.push([1, 2, 3]) }
        }
        #expect(try await fixture.open().media(of: id).map(\.state) == [.loading])
        #expect(fixture.storedNames.contains("a.mov"))
        pieces.cancel()
        await #expect(throws: CancellationError.self) { try await upload.value }
        #expect(fixture.storedNames.isEmpty && fixture.jobs.isEmpty)
        #expect(try await library.media(of: id).isEmpty)
    }

    @Test(
        "Any name stays text, and its copy lies in a folder of its own",
        arguments: [
            "../../up.ppm", "/root.ppm", "..", "", "a\nb.ppm", " -y a:b='c' %04d.ppm ",
            String(repeating: "🎬", count: 300) + ".ppm",
        ])
    func oddNames(name: String) async throws {
        let bytes = try fixture.still("a.ppm", seed: 1).contents()
        let pieces = Guarded([[UInt8](bytes)])
        let item = try await library.importMedia(named: name, into: id) {
            pieces.withLock { $0.popLast() }
        }
        let url = try #require(item.url).resolvingSymlinksInPath()
        #expect(try item.name == name && url.contents() == bytes)
        #expect(url.pathComponents.dropLast(2) == library.folder.pathComponents + ["media"])
        #expect(try await library.project(id).timeline.clips.map(\.source?.path) == [url.path])
    }

    @Test("A cancelled import keeps what was ready, and says that the rest was interrupted")
    func cancelled() async throws {
        let files = try (0..<3).map { try fixture.still("\($0).ppm", seed: $0) }
        let gate = Guarded((isReached: false, isOpen: false))
        let task = Task {
            try await library.importMedia(files, into: id) { update in
                guard update.index == 1 else { return }
                gate.withLock { $0.isReached = true }
                gate.wait(until: \.isOpen) { _ in }
            }
        }
        try await onDedicatedThread("test") { _ in gate.wait(until: \.isReached) { _ in } }
        task.cancel()
        gate.withLock { $0.isOpen = true }
        await #expect(throws: CancellationError.self) { try await task.value }
        #expect(try await library.media(of: id).map(\.state) == [.ready, .failed, .failed])
        #expect(fixture.storedNames == ["0.ppm"])
        try await library.importMedia(files, into: id)
        #expect(try await library.media(of: id).map(\.state) == [.ready, .ready, .ready])
    }

    @Test("Linked files are found again by content, for every project and undo step")
    func relink() async throws {
        let files = try ["a", "b", "c"].enumerated().map {
            try fixture.still("old/\($1).ppm", seed: $0)
        }
        for number in 1...2 { try fixture.still("old/shot-\(number).ppm", seed: 10 + number) }
        let (workspace, shot) = (fixture.workspace, fixture.workspace["old/shot-%d.ppm"])
        try await library.importMedia([files[0]], into: id, linking: true)
        try await library.importMedia([files[1], files[2], shot], into: id, linking: true)
        let (before, twin) = (try await library.project(id), try await library.duplicate(id))
        #expect(fixture.storedNames.isEmpty)
        try workspace["old"].move(to: workspace["new"])
        try workspace["new/a.ppm"].move(to: workspace["new/renamed.ppm"])
        try fixture.still("new/another b.ppm", seed: 1)
        try fixture.still("new/c.ppm", seed: 99)
        #expect(try await library.media(of: id).allSatisfy { $0.isLinked && $0.isMissing })
        let expected = ["new/renamed.ppm", "new/b.ppm", "old/c.ppm", "new/shot-%d.ppm"].map {
            workspace[$0]
        }
        let relinks = try await library.relink(in: workspace.folder)
        #expect(relinks.map(\.new) == [expected[0], expected[1], nil, expected[3]])
        for id in [id, twin.id] {
            #expect(try await library.project(id).timeline.clips.map(\.source) == expected)
            #expect(try await library.media(of: id).map(\.url) == expected)
        }
        let stale = try await failure {
            try await library.save(before.timeline, to: id, basedOn: before.revision)
        }
        #expect(stale.code == .staleEdit)
        #expect(try await library.undo(id).timeline.clips.map(\.source) == [expected[0]])
    }

    @Test("A timeline may read copies and its project's links, and nothing that it only names")
    func confined() async throws {
        let files = try (0..<4).map { try fixture.still("\($0).ppm", seed: $0) }
        try await library.importMedia([files[0]], into: id)
        try await library.importMedia([files[1]], into: id, linking: true)
        try await library.importMedia([files[2]], into: library.create("Other").id, linking: true)
        let own = try await library.project(id).timeline
        func build(adding files: [URL]) async throws -> Composition {
            var timeline = own
            timeline.clips += files.map { Clip(source: $0) }
            try await library.save(timeline, to: id, basedOn: library.project(id).revision)
            return try await library.engine.build(
                timeline, confinedTo: library.readableFiles(of: id))
        }
        #expect(try await build(adding: []).duration == 10)
        for file in [files[2], files[3], library.layout.database] {
            #expect(try await failure { try await build(adding: [file]) }.code == .forbiddenFile)
        }
    }
}

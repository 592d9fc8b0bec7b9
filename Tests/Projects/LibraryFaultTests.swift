import HalationTestbed

@testable import HalationProjects

/// The command, as several processes, killed, and on a disk without room.
struct LibraryFaultTests {
    let fixture: TestLibrary

    init() throws {
        fixture = try TestLibrary()
        try fixture.succeed("project new Trip")
    }

    /// Checks that every record has its whole file, and that nothing else is kept.
    private func checkIntegrity() async throws {
        let library = try await fixture.open()
        var copies: Set<URL> = []
        for project in try await library.projects() {
            let media = try await library.media(of: project.id)
            for item in media where item.state != .failed {
                let url = try #require(item.url)
                #expect(try url.contents() == fixture.workspace[item.name].contents())
                copies.insert(url)
            }
            let sources = try await library.project(project.id).timeline.clips.compactMap(\.source)
            #expect(copies.isSuperset(of: sources))
        }
        #expect(
            fixture.storedNames == copies.map(\.lastPathComponent).sorted() && fixture.jobs.isEmpty)
        #expect(
            try fixture.database().run("PRAGMA integrity_check").first?["integrity_check"] == "ok")
        #expect(try fixture.database().run("PRAGMA foreign_key_check").isEmpty)
    }

    /// Runs the command, and kills it once it has written to the library's records `writes` times,
    /// and `delay` microseconds more. So the points are spread over its work on any machine.
    /// The result is whether it had told of its success by then.
    private func kill(_ line: String, after writes: Int, delay: Int) async throws -> Bool {
        try await onDedicatedThread("test") { _ in
            let journal = URL(path: "library.sqlite-journal", in: fixture.folder)
            let records = URL(path: "library.sqlite", in: fixture.folder)
            var (seen, stamps) = (0, [journal, records].map { FileStamp($0) })
            let process = try fixture.shell(#"exec "$0" \#(line) >&2"#)
            // It prints only once its work is done.
            while seen < writes, process.errors.isEmpty {
                let now = [journal, records].map { FileStamp($0) }
                (seen, stamps) = (seen + (now == stamps ? 0 : 1), now)
                usleep(100)
            }
            usleep(UInt32(delay))
            process.send(SIGKILL)
            let outcome = try process.wait()
            try #require([0, 128 + SIGKILL].contains(outcome.status), "\(outcome.errors)")
            return !outcome.errors.isEmpty
        }
    }

    @Test("SIGKILL at random points loses nothing that was acknowledged, and leaves no half")
    func killed() async throws {
        var random = SeededGenerator(seed: 7)
        var (clips, kills) = ([String](), 0)
        for round in 0..<24 {
            let names = ["\(round)a.ppm", "\(round)b.ppm"]
            for (index, name) in names.enumerated() {
                try fixture.still(name, seed: round * 2 + index, bytes: 300_000)
            }
            let film = Timeline(clips: names.map { Clip(source: fixture.workspace[$0]) })
            try fixture.workspace.write("film.json", film.json())
            let isImport = round % 3 == 0
            if round % 3 == 2 { try fixture.succeed("project new P\(round) --from film.json") }
            let line = [
                "import Trip \(names[0]) \(names[1])", "new P\(round) --from film.json",
                "delete P\(round) --now",
            ][round % 3]
            let isAcknowledged = try await kill(
                "project \(line)", after: random.int(1...(round % 3 == 2 ? 3 : 12)),
                delay: random.int(0...2_000))
            kills += isAcknowledged ? 0 : 1
            let library = try await fixture.open()
            let found = try? await library.project(named: isImport ? "Trip" : "P\(round)")
            let (before, after) = [(clips, clips + names), (nil, names), (names, nil)][round % 3]
            let state = found?.timeline.sourceNames
            #expect(state == after || (state == before && !isAcknowledged), "\(line)")
            if isImport { clips = state ?? [] }
            try await checkIntegrity()
        }
        #expect(kills > 0)
    }

    @Test("SIGKILL in an undo or a redo leaves the timeline at one step or the other")
    func killedInHistory() async throws {
        var random = SeededGenerator(seed: 8)
        try fixture.still("a.ppm", seed: 1)
        try fixture.succeed("project import Trip a.ppm")
        var count = 1
        for _ in 0..<8 {
            let isAcknowledged = try await kill(
                "project \(count == 1 ? "undo" : "redo") Trip", after: random.int(1...4),
                delay: random.int(0...500))
            let project = try await fixture.open().project(named: "Trip")
            let found = project.timeline.clips.count
            #expect(found == 1 - count || (found == count && !isAcknowledged))
            #expect((project.canUndo, project.canRedo) == (found == 1, found == 0))
            count = found
        }
        try await checkIntegrity()
    }

    @Test("Several processes write at once, and every edit is kept")
    func together() async throws {
        for index in 0..<12 { try fixture.still("\(index).ppm", seed: index, bytes: 100_000) }
        // The last keeps removing copies that the others may be about to share.
        let writers = try [
            "for n in 1 2 3 4 5; do halation project import Trip $n.ppm 0.ppm; done",
            "for n in 6 7 8 9 10; do halation project import Trip $n.ppm 0.ppm; done",
            """
            for n in 1 2 3 4 5; do halation project new X
            halation project import X 0.ppm $n.ppm 11.ppm
            halation project delete X --now; done
            """,
        ].map { try fixture.shell("set -e; " + $0) }
        for writer in writers {
            let outcome = try writer.wait()
            #expect(outcome.status == 0, "\(outcome.errors)")
        }
        let project = try await fixture.open().project(named: "Trip")
        let expected = (1...10).flatMap { ["\($0).ppm", "0.ppm"] }
        #expect(
            project.timeline.sourceNames.sorted() == expected.sorted() && project.revision == 11)
        try await checkIntegrity()
    }

    @Test("Several processes may start one library at once")
    func firstOpening() async throws {
        try FileManager.default.removeItem(at: fixture.workspace["data"])
        let writers = try (0..<4).map { try fixture.shell("halation project new \($0)") }
        #expect(try writers.map { try $0.wait().status } == [0, 0, 0, 0])
        #expect(try await fixture.open().projects().map(\.title).sorted() == ["0", "1", "2", "3"])
    }

    @Test("A write that the system refuses fails its own file or edit, and no other")
    func sizeLimit() async throws {
        try fixture.still("large.ppm", seed: 1, bytes: 400_000)
        try fixture.still("small.ppm", seed: 2)
        try fixture.workspace.write(
            "long.json", Timeline(words: [String(repeating: "a", count: 400_000)]).json())
        for line in ["import Trip large.ppm small.ppm", "new Long --from long.json"] {
            let outcome = try fixture.shell("ulimit -f 200; halation project \(line)").wait()
            #expect(outcome.status == 1 && outcome.errors.count(where: \.isNewline) == 1)
        }
        let library = try await fixture.open()
        #expect(try await library.projects().map(\.title) == ["Trip"])
        #expect(try await library.project(named: "Trip").timeline.sourceNames == ["small.ppm"])
        try await checkIntegrity()
    }

    /// In namespaces of its own, a process may mount a small disk that no other sees.
    private static let isolation = ["unshare", "--map-root-user", "--mount"]
    private static var canMount: Bool {
        (try? Workspace().run(isolation + "mount -t tmpfs none .".words)) != nil
    }

    @Test(
        "On a full disk an import says so, all can be read, and a deletion makes room",
        .enabled(if: canMount, "This system gives no user a mount namespace."))
    func fullDisk() async throws {
        for (index, name) in ["first", "second"].enumerated() {
            try fixture.still("\(name).ppm", seed: index, bytes: 600_000)
        }
        let script = """
            set -e; mount -t tmpfs -o size=3m none data; halation project new Trip
            halation project new Old; halation project import Old first.ppm
            halation project import Trip second.ppm --json >refused.json || echo $? >status
            cat /dev/zero >data/filler || true
            halation project import Trip second.ppm 2>errors || true
            halation project show Old --json >shown.json
            halation project delete Old --now
            halation project import Trip second.ppm
            rm data/filler; cp -r data kept
            """
        let outcome = try fixture.shell(script, inside: Self.isolation).wait()
        try #require(outcome.status == 0, "\(outcome.errors)")
        func text(_ name: String) throws -> String {
            String(decoding: try fixture.workspace.bytes(name), as: UTF8.self)
        }
        #expect(
            try JSON(parsing: text("refused.json")).items[0]["error"]?["code"] == "disk-full".json)
        #expect(try text("status") == "1\n" && text("errors").contains("no space left"))
        #expect(try JSON(parsing: text("shown.json"))["clips"] == 1.json)
        try FileManager.default.removeItem(at: fixture.workspace["data"])
        try fixture.workspace["kept"].move(to: fixture.workspace["data"])
        #expect(
            try await fixture.open().project(named: "Trip").timeline.sourceNames == ["second.ppm"])
        try await checkIntegrity()
    }
}

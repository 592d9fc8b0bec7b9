import HalationTestbed

@testable import HalationProjects

struct EditingTests {
    let fixture: TestLibrary

    init() throws {
        fixture = try TestLibrary()
    }

    @Test("Random edits, undos and restarts agree with a list and a cursor", arguments: 0..<3)
    func history(seed: Int) async throws {
        var (random, library) = (SeededGenerator(seed: seed), try await fixture.open())
        var project = try await library.create("Trip")
        var (states, cursor) = ([[String]()], 0)
        for turn in 0..<60 {
            let (before, revision) = (cursor, project.revision)
            switch random.int(0...5) {
            case 0, 1:
                states = states[...cursor] + [states[cursor] + ["\(turn)"]]
                cursor += 1
                project = try await library.save(
                    Timeline(words: states[cursor]), to: project.id, basedOn: revision)
            case 2, 3:
                cursor = max(cursor - 1, 0)
                project = try await library.undo(project.id)
            case 4:
                cursor = min(cursor + 1, states.count - 1)
                project = try await library.redo(project.id)
            default:
                library = try await fixture.open()
                project = try await library.project(project.id)
            }
            #expect(project.timeline.words == states[cursor])
            #expect(project.canUndo == (cursor > 0))
            #expect(project.canRedo == (cursor < states.count - 1))
            #expect(project.revision == revision + (cursor == before ? 0 : 1))
        }
    }

    @Test("An edit of an older revision is refused, even if undo has brought that state back")
    func stale() async throws {
        let library = try await fixture.open()
        let first = try await library.create("Trip")
        try await library.save(Timeline(words: ["a"]), to: first.id, basedOn: first.revision)
        let undone = try await library.undo(first.id)
        let errors = [
            try await failure {
                try await library.save(
                    Timeline(words: ["b"]), to: first.id, basedOn: first.revision)
            },
            try await failure { try await library.redo(first.id, basedOn: first.revision) },
        ]
        #expect(errors.map(\.code) == [.staleEdit, .staleEdit])
        #expect(try await library.project(first.id) == undone)
    }

    @Test("Saving what is there makes no step, and what cannot be read back is refused")
    func needlessAndBroken() async throws {
        let library = try await fixture.open()
        let project = try await library.create("Trip", timeline: Timeline(words: ["a"]))
        #expect(try await library.save(project.timeline, to: project.id, basedOn: 1) == project)
        var broken = project.timeline
        broken.clips[0].anchor.x = .nan
        let error = try await failure { try await library.save(broken, to: project.id, basedOn: 1) }
        #expect(error.place == "clips[0].anchor[0]")
        #expect(try await library.project(project.id) == project)
    }

    @Test("The history keeps the last 200 edits")
    func bounded() async throws {
        let library = try await fixture.open()
        var project = try await library.create("Trip")
        for turn in 1...205 {
            project = try await library.save(
                Timeline(words: ["\(turn)"]), to: project.id, basedOn: project.revision)
        }
        while project.canUndo { project = try await library.undo(project.id) }
        #expect(project.timeline.words == ["5"])
    }

    @Test("Titles stay text, and a name finds one project or says why not")
    func names() async throws {
        let library = try await fixture.open()
        let odd = "'); DROP TABLE projects; -- \"é\" 100% 🎬"
        let first = try await library.create("  \(odd)\n")
        let (trip, twin) = (try await library.create("Trip"), try await library.create("TRIP"))
        #expect(try await library.projects().map(\.title) == ["TRIP", "Trip", odd])
        #expect(try await library.project(named: odd.uppercased()).id == first.id)
        #expect(try await library.project(named: "Trip").id == trip.id)
        #expect(try await library.project(named: twin.id).id == twin.id)
        let several = try await failure { try await library.project(named: "trip") }
        #expect(several.message.contains(trip.id) && several.message.contains(twin.id))
        let typo = try await failure { try await library.project(named: "Tirp") }
        #expect(typo.code == .unknownProject && typo.message.contains("Did you mean"))
        for title in ["", " ", "a\nb", "a\0b", String(repeating: "x", count: 201)] {
            #expect(try await failure { try await library.create(title) }.code == .invalidValue)
        }
    }
}

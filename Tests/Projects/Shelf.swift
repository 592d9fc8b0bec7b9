import HalationTestbed

@testable import HalationProjects

/// A workspace with a project library in it, which the command finds there too.
struct Shelf {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    var folder: URL { workspace["data/halation/projects"] }
    var environment: [String: String] { ["XDG_DATA_HOME": workspace["data"].path] }

    /// The names of the library's copies, and of all that jobs have left.
    var storedNames: [String] {
        ["media", "incoming"].flatMap {
            (try? FileManager.default.subpathsOfDirectory(atPath: folder.path + "/" + $0)) ?? []
        }.compactMap { $0.contains("/") ? URL(filePath: $0).lastPathComponent : nil }.sorted()
    }

    /// Opens the library anew, as a restart does.
    func open() async throws -> ProjectLibrary {
        try await ProjectLibrary(folder: folder, engine: TestDevice.quickest.engine())
    }

    func database() throws -> Database { try Database(URL(path: "library.sqlite", in: folder)) }

    @discardableResult
    func halation(_ line: String) throws -> Subprocess.Outcome {
        try workspace.halation(line, environment: environment)
    }

    /// Runs the command, which must succeed, and gives what it printed.
    @discardableResult
    func succeed(_ line: String) throws -> String {
        let outcome = try halation(line)
        try #require(outcome.status == 0, "\(line): \(outcome.errors)")
        return outcome.output
    }
}

extension Timeline {
    /// A timeline of titles with these words.
    init(words: [String]) {
        self.init(clips: words.map { Clip(text: $0) })
    }

    var words: [String] { clips.compactMap(\.text) }
}

import HalationTestbed

@testable import HalationProjects

/// A workspace with a project library in it, which the command finds there too.
struct TestLibrary {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    var folder: URL { workspace["data/halation/projects"] }
    var environment: [String: String] {
        [
            "XDG_DATA_HOME": workspace["data"].path, "XDG_CONFIG_HOME": workspace["config"].path,
            "XDG_CACHE_HOME": TestDevice.cacheFolder.path,
        ]
    }

    /// The names of the library's copies, and of all that jobs have left.
    var storedNames: [String] {
        ["media", "incoming"].flatMap {
            (try? FileManager.default.subpathsOfDirectory(atPath: folder.path + "/" + $0)) ?? []
        }.compactMap { $0.contains("/") ? URL(filePath: $0).lastPathComponent : nil }.sorted()
    }

    /// The folders of jobs that have not been cleared away.
    var jobs: [String] { URL(path: "incoming", in: folder).entries ?? [] }

    /// Writes a small picture, followed by bytes that no reader looks at, to make it this large.
    @discardableResult
    func still(_ name: String, seed: Int, bytes count: Int = 100) throws -> URL {
        var random = SeededGenerator(seed: seed)
        var bytes = Array("P6\n4 2\n255\n".utf8) + (0..<1_009).map { _ in random.next() as UInt8 }
        while bytes.count < count { bytes += bytes }
        return try workspace.write(name, bytes: Data(bytes).prefix(count))
    }

    /// Runs a line of bash in the workspace, in which `halation` is the command.
    func shell(_ line: String, inside wrapper: [String] = []) throws -> Subprocess {
        try Subprocess(
            wrapper + [
                "bash", "-c", #"halation() { "$0" "$@"; }; "# + line, Workspace.halation.path,
            ],
            in: workspace.folder, environment: environment)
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

    var sourceNames: [String] { (clips + layers).compactMap(\.source?.lastPathComponent) }
}

extension URL {
    func contents() throws -> Data { try Data(contentsOf: self) }
}

extension JSON {
    var items: [JSON] {
        guard case .array(let items) = self else { return [] }
        return items
    }
}

import HalationTestbed

/// `halation studio` with a workspace for its home, and curl to call it with.
final class RunningStudio {
    struct Answer {
        let status: Int
        /// In lower case.
        let head: String
        let text: String

        /// The members of its JSON object, or of the one that these keys or indices lead to.
        func members(_ path: String...) throws -> [String: JSON] {
            func members(of value: JSON?) -> [String: JSON] {
                switch value {
                case .object(let all): Dictionary(all.map { ($0.key, $0.value) }) { $1 }
                case .array(let all): Dictionary(all.enumerated().map { ("\($0)", $1) }) { $1 }
                default: [:]
                }
            }
            return path.reduce(members(of: try JSON(parsing: text))) { members(of: $0[$1]) }
        }

        /// A string among the members of its JSON.
        func string(_ key: String) throws -> String {
            guard case .string(let value) = try members()[key] else {
                throw Subprocess.Failure("there is no \(key) in \(text)")
            }
            return value
        }
    }

    let workspace: Workspace
    private(set) var address = ""
    private var process: Subprocess?

    var port: String { String(address.split(separator: ":")[2].prefix { $0 != "/" }) }

    init(in workspace: Workspace? = nil, options: String = "--no-browser") throws {
        let workspace = try workspace ?? Workspace()
        self.workspace = workspace
        try workspace.run(["sh", "-c", "rm -f address && mkfifo address"])
        let homes = ["CACHE", "CONFIG", "DATA"].map {
            ("XDG_\($0)_HOME", workspace[$0.lowercased()].path)
        }
        let line = #"PATH="$PWD/bin:$PATH" exec "$0" studio --device cpu \#(options) >address"#
        process = try Subprocess(
            ["sh", "-c", line, Workspace.halation.path], in: workspace.folder,
            environment: Dictionary(
                homes + [("HOME", workspace.folder.path), ("XDG_VIDEOS_DIR", "")]
            ) { $1 })
        address = try workspace.run(["head", "-n1", "address"]).output.trimmed
        try #require(!address.isEmpty, "\(process?.errors ?? "")")
    }

    deinit {
        _ = try? stop()
    }

    @discardableResult
    func stop() throws -> Subprocess.Outcome? {
        defer { process = nil }
        process?.send(SIGINT)
        return try process?.wait()
    }

    /// Calls a whole address, with any more of curl's options.
    func fetch(_ address: String, _ options: [String] = []) throws -> Answer {
        let curl = [
            "curl", "--silent", "--include", "--path-as-is", "--noproxy", "*", "-H", "Expect:",
        ]
        let output = try workspace.run(curl + options + [address]).output
        let parts = output.split(
            separator: "\r\n\r\n", maxSplits: 1, omittingEmptySubsequences: false)
        return Answer(
            status: Int(output.dropFirst(9).prefix(3)) ?? 0, head: parts[0].lowercased(),
            text: String(parts.last ?? ""))
    }

    /// Calls a route of the API, as in `GET projects`. A body of `@NAME` is that file.
    @discardableResult
    func call(_ route: String, body: String? = nil, options: [String] = []) throws -> Answer {
        let content = body.map { ["--data-binary", $0] } ?? []
        return try fetch(
            "\(address)api/\(route.words[1])", ["-X", route.words[0]] + content + options)
    }

    /// Makes a project, and gives its path in the API.
    func project(timeline: String? = nil) throws -> String {
        let path = "projects/\(try call("POST projects?title=Test").string("id"))"
        if let timeline { try #require(try save(timeline, to: path).status == 200) }
        return path
    }

    /// Saves a timeline as an edit of what the server has now, or of an earlier `revision`.
    func save(_ timeline: String, to path: String, revision: Int? = nil) throws -> Answer {
        try call(
            "PUT \(path)/timeline?revision=\(revision ?? self.revision(of: path))", body: timeline)
    }

    func revision(of path: String) throws -> Int {
        try #require(call("GET \(path)").members()["revision"].flatMap { Int($0.text().trimmed) })
    }

    /// Runs another command on the same library.
    func halation(_ line: String) throws -> Subprocess.Outcome {
        try workspace.halation(line, environment: ["XDG_DATA_HOME": workspace["data"].path])
    }

    /// Asks again and again until the answer will do.
    @discardableResult
    func poll(_ route: String, until isDone: (String) throws -> Bool) throws -> String {
        for _ in 0..<3_000 {
            if case let text = try call(route).text, try isDone(text) { return text }
            usleep(50_000)
        }
        throw Subprocess.Failure("\(route) stayed at \(try call(route).text)")
    }
}

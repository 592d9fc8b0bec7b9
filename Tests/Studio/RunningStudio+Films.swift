import HalationTestbed

extension RunningStudio {
    /// Makes a project of two clips, whose frames show the numbers 0 to 5 and 100 to 105.
    func numberedProject() throws -> String {
        let path = try project()
        let clips = try [0, 100].map { first in
            try workspace.makeClip("\(first).mp4", seconds: 0.2, first: first)
            let added = try call("POST \(path)/media?name=\(first).mp4", body: "@\(first).mp4")
            return #"{"source": "\#(try added.string("source"))"}"#
        }
        let film = #"{"clips": [\#(clips.joined(separator: ","))]}"#
        try #require(try save(film, to: path).status == 200)
        return path
    }

    /// Exports a project, and downloads that into the workspace.
    func export(_ path: String, as preset: String, query: String = "", to name: String) throws {
        let route = "\(path)/exports/\(preset)"
        try #require(try call("POST \(route)?\(query)").status == 200)
        try poll("GET \(route)") { !$0.contains("running") }
        try workspace.run([
            "curl", "-sf", "--noproxy", "*", "-o", name, "\(address)api/\(route)/file",
        ])
    }
}

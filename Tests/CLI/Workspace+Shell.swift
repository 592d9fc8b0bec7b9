import HalationTestbed

extension Workspace {
    /// Runs a line of bash in the folder, in which `halation` is the command on the CPU renderer.
    func shell(_ line: String) throws -> Subprocess.Outcome {
        let script = #"set -o pipefail; halation() { "$0" "$@" --device cpu; }; "# + line
        return try Subprocess(
            ["bash", "-c", script, Self.halation.path], in: folder,
            environment: ["XDG_CACHE_HOME": TestDevice.cacheFolder.path]
        ).wait()
    }

    /// The error's code in `report.json`.
    func reportedCode() throws -> Substring? {
        String(decoding: try bytes("report.json"), as: UTF8.self)
            .firstMatch(of: #/"error": \{\s*"code": "([a-z-]+)"/#)?.1
    }
}

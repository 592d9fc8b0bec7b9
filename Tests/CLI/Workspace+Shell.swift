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
}

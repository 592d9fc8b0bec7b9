import HalationTestbed

extension Workspace {
    /// Saves a file as many editors do: under another name, and then renamed.
    func save(_ name: String, _ text: String) throws {
        try #require(rename(write(".saving", text).path, self[name].path) == 0)
    }
}

import HalationTestbed

extension Workspace {
    /// Runs one of the scripts that start a studio in the folder and drive its page in a browser.
    func drive(_ script: String, _ arguments: String...) async throws {
        let command =
            [Workspace.browserPython.path, Workspace.script(script), Workspace.halation.path]
            + arguments
        _ = try await onDedicatedThread("browser") { _ in try self.run(command) }
    }
}

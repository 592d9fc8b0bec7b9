import HalationTestbed

/// Runs each file of `Scripts/Cases` with a server of its own, and one browser at a time.
@Suite(
    .serialized,
    .enabled(
        if: ProcessInfo.processInfo.environment["HALATION_PAGE"] == "1",
        "these take minutes in a browser: run `make test-studio`"))
struct PageTests {
    private static func topics() throws -> [String] {
        try FileManager.default.contentsOfDirectory(atPath: Workspace.script("Cases"))
            .filter { $0.hasSuffix(".py") }.map { String($0.dropLast(3)) }.sorted()
    }

    @Test("The page does what each of a topic's cases asks", arguments: try topics())
    func cases(topic: String) async throws {
        try await Workspace().drive("cases.py", topic)
    }
}

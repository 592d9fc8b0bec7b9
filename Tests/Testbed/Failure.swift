/// The error that `work` throws. The test fails if it throws none, or one of another type.
package func failure(
    sourceLocation: SourceLocation = #_sourceLocation, of work: () throws -> some Any
) throws -> HalationError {
    try #require(throws: HalationError.self, sourceLocation: sourceLocation) { _ = try work() }
}

/// The same, for work that is asynchronous.
package func failure(
    sourceLocation: SourceLocation = #_sourceLocation, of work: () async throws -> some Any
) async throws -> HalationError {
    try await #require(throws: HalationError.self, sourceLocation: sourceLocation) {
        _ = try await work()
    }
}

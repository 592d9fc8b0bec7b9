import HalationCore

/// Where a token stands in a user's file.
package struct SourcePlace: Hashable, Sendable {
    package var file: String
    /// Both count from 1. The line is nil in code that the engine has added to the file.
    package var line: Int?
    package var column = 1
}

/// An error in an effect's code, with the column that `HalationError` has no room for.
package struct ShaderFault: Error, Hashable, Sendable {
    package var error: HalationError
    package var column: Int?

    /// An error that has a file already keeps its own place.
    package init(_ error: HalationError, at place: SourcePlace? = nil) {
        self.error = error.located(file: place?.file, place: place?.line.map(String.init))
        column = error.file == nil && place?.line != nil ? place?.column : nil
    }

    init(overLimit message: String, at place: SourcePlace) {
        self.init(HalationError(.limitExceeded, message), at: place)
    }
}

/// An error in an effect's code, which has yet to be given its place.
package func invalidShader(_ message: String) -> HalationError {
    HalationError(.invalidShader, message)
}

/// Runs `body`, and puts any error from it at a place in a shader.
func locating<Result>(at place: SourcePlace, _ body: () throws -> Result) throws -> Result {
    do {
        return try body()
    } catch let error as HalationError {
        throw ShaderFault(error, at: place)
    }
}

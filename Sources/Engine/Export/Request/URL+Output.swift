import FoundationEssentials
import HalationCache

extension URL {
    /// What a message calls this output.
    package var outputName: String {
        self == CompositionEngine.standardOutput ? "standard output" : displayPath
    }

    /// Whether this output is a pipe or a device, in which nothing can be rewritten.
    func isStream() throws -> Bool {
        try self == CompositionEngine.standardOutput
            || OutputFile.check(self, replaces: true, inputs: []) == .stream
    }
}

import FoundationEssentials
import HalationCache

/// A report, a timeline or a script, which appears whole or not at all, as a film does.
package struct TextOutput {
    private let file: OutputFile

    /// Says why it cannot be written, if it cannot. No file in `inputs` is ever replaced.
    package init(_ url: URL, replaces: Bool, inputs: [URL] = []) throws {
        file = try OutputFile(url, replaces: replaces, inputs: inputs)
    }

    /// Whether it is a pipe or a device.
    package var isStream: Bool { file.isStream }

    package func write(_ text: String) throws {
        try file.write(Array(text.utf8))
        try file.commit()
    }
}

import FoundationEssentials
import Glibc
import Halation

/// Where text goes: results to standard output, and all else to standard error.
struct Console: Sendable {
    var isQuiet = false

    /// Whether standard error is a terminal, on which a line can be redrawn.
    var isInteractive: Bool { isatty(STDERR_FILENO) == 1 }

    func print(_ text: String) {
        // A reader that has gone away, as `head` does, wants no more.
        try? write(Array((text + "\n").utf8))
    }

    func write(_ bytes: [UInt8]) throws {
        try Self.write(bytes, to: STDOUT_FILENO)
    }

    func note(_ text: String, terminator: String = "\n") {
        if !isQuiet { try? Self.write(Array((text + terminator).utf8), to: STDERR_FILENO) }
    }

    func warn(_ warning: HalationError) {
        note("warning: \(warning.description.printable)")
    }

    /// With `isStrict`, a warning about the input is thrown instead.
    func warn(_ warnings: [HalationError], isStrict: Bool) throws {
        for warning in warnings {
            if isStrict, warning.code.blamesInput { throw warning }
            warn(warning)
        }
    }

    /// Reports an error, with the line of the shader that it is on.
    func fail(_ error: HalationError, prefix: String = "error: ") {
        fail(error.description, prefix: prefix)
        quoteLine(of: error, column: nil)
    }

    /// Reports an error in the form that editors read: `file:line:column: message`.
    func fail(_ fault: ShaderFault) {
        guard let file = fault.error.file, let line = fault.error.place, let column = fault.column
        else {
            return fail(fault.error, prefix: "")
        }
        fail("\(file):\(line):\(column): \(fault.error.message)", prefix: "")
        quoteLine(of: fault.error, column: column)
    }

    private func quoteLine(of error: HalationError, column: Int?) {
        guard error.code == .invalidShader, let file = error.file,
            let number = error.place.flatMap(Int.init),
            let text = try? InputFile.text(at: URL(typed: file), limit: Limits.hookBytes),
            let line = text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
                .dropFirst(max(number - 1, 0)).first
        else { return }
        let shown = String(line.replacing("\t", with: "    ").prefix(200))
        Console().note("  \(number) | \(shown.printable)")
        guard let column else { return }
        let before = String(line.unicodeScalars.prefix(column - 1)).replacing("\t", with: "    ")
            .count
        guard before < shown.count else { return }
        Console().note(
            "  \("".padded(toLength: "\(number)".count)) | \("".padded(toLength: before))^")
    }

    func fail(_ message: String, prefix: String = "error: ") {
        let lines = message.split(separator: "\n").map { prefix + String($0).printable }
        Console().note(lines.joined(separator: "\n"))
    }

    private static func write(_ bytes: [UInt8], to descriptor: Int32) throws {
        var rest = bytes[...]
        while !rest.isEmpty {
            let count = rest.withUnsafeBytes { Glibc.write(descriptor, $0.baseAddress, $0.count) }
            guard count >= 0 || errno == EINTR else {
                throw HalationError(.writeFailed, doing: "write it", file: "standard output")
            }
            rest = rest.dropFirst(max(count, 0))
        }
    }
}

import FoundationEssentials
import HalationCore

/// A temporary folder, which is removed with the last reference to this.
package final class Workspace: Sendable {
    package let folder: URL

    /// The command that `HALATION_COMMAND` names, or else the one beside the running program.
    package static let halation =
        ProcessInfo.processInfo.environment["HALATION_COMMAND"].map { URL(filePath: $0) }
        ?? URL(filePath: "/proc/self/exe").resolvingSymlinksInPath()
        .deletingLastPathComponent().appending(path: "halation")

    /// The project's own folder.
    package static let project = (0..<3).reduce(URL(filePath: #filePath)) { url, _ in
        url.deletingLastPathComponent()
    }

    package init() throws {
        folder = FileManager.default.temporaryDirectory.appending(path: "halation-\(UUID())")
        try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
    }

    deinit {
        try? FileManager.default.removeItem(at: folder)
    }

    package subscript(name: String) -> URL { URL(path: name, in: folder) }

    /// The names of all that is in the folder, hidden files too.
    package var names: [String] {
        ((try? FileManager.default.contentsOfDirectory(atPath: folder.path)) ?? []).sorted()
    }

    @discardableResult
    package func write(_ name: String, _ text: String) throws -> URL {
        try write(name, bytes: Array(text.utf8))
    }

    @discardableResult
    package func write(_ name: String, bytes: some Sequence<UInt8>) throws -> URL {
        try FileManager.default.createDirectory(
            at: self[name].deletingLastPathComponent(), withIntermediateDirectories: true)
        try Data(bytes).write(to: self[name])
        return self[name]
    }

    package func bytes(_ name: String) throws -> [UInt8] { Array(try Data(contentsOf: self[name])) }

    /// Runs a program in the folder, and throws unless it succeeds.
    @discardableResult
    package func run(
        _ command: [String], environment: [String: String] = [:]
    ) throws -> Subprocess.Outcome {
        let outcome = try Subprocess(command, in: folder, environment: environment).wait()
        guard outcome.status == 0 else {
            throw Subprocess.Failure(
                "\(command.joined(separator: " ")) ended with \(outcome.status): \(outcome.errors)")
        }
        return outcome
    }

    /// A filter that tags frames as BT.709. From version 7, FFmpeg takes a stream's primaries and
    /// transfer from its frames, and passes over options such as `-color_trc`.
    package static let asBT709 = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709"
    /// A filter that tags frames as a phone's HDR.
    package static let asHLG =
        "setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=arib-std-b67"

    /// Runs FFmpeg in the folder. Each argument is split at its spaces.
    @discardableResult
    package func ffmpeg(_ arguments: String...) throws -> Subprocess.Outcome {
        try run(["ffmpeg", "-v", "error", "-nostdin", "-y"] + arguments.flatMap(\.words))
    }
}

extension String {
    /// The parts between its spaces.
    package var words: [String] { split(whereSeparator: \.isWhitespace).map(String.init) }
}

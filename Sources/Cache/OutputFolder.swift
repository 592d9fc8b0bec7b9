import CHalationPOSIX
import FoundationEssentials
import Glibc
import HalationCore

/// The folder of one size of a stream. It appears whole or not at all, and replaces any other.
package final class OutputFolder {
    private let url: URL
    private let scratch: ScratchFile
    private let draft: String
    private let descriptor: Int32

    /// Where to write until it is committed. libav would take a `%` in its real path for a pattern.
    package var workingPath: String { "/proc/self/fd/\(descriptor)" }

    package init(_ url: URL) throws {
        self.url = url
        scratch = try ScratchFile(in: url.deletingLastPathComponent().path, for: url.displayPath)
        draft = scratch.makePath()
        mkdir(draft.systemPath, 0o777)
        descriptor = open(draft.systemPath, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
        guard descriptor >= 0 else { throw failure }
    }

    deinit {
        close(descriptor)
        ScratchFile.remove(draft)
    }

    /// Refuses to replace anything but a stream's own files.
    package static func check(_ url: URL, inputs: [URL]) throws {
        guard url.exists else { return }
        let isOwn = url.entries?.allSatisfy {
            ["index.m3u8", "init.mp4"].contains($0) || $0.hasSuffix(".m4s")
                || ($0.hasPrefix("subtitles-") && ($0.hasSuffix(".vtt") || $0.hasSuffix(".m3u8")))
        }
        let prefix = url.resolved.path + "/"
        guard isOwn != true || inputs.contains(where: { $0.resolved.path.hasPrefix(prefix) }) else {
            return
        }
        throw HalationError(
            .outputExists, "it holds other files than a stream's. Choose another name.",
            file: url.displayPath)
    }

    package func commit() throws {
        try Self.check(url, inputs: [])
        guard halation_sync_file_system(descriptor) == 0 || OutputFile.unsupported.contains(errno)
        else { throw failure }
        let old = scratch.makePath()
        guard !url.exists || rename(url.systemPath, old.systemPath) == 0 else { throw failure }
        guard rename(draft.systemPath, url.systemPath) == 0 else {
            defer { rename(old.systemPath, url.systemPath) }
            throw failure
        }
        ScratchFile.remove(old)
    }

    private var failure: HalationError {
        HalationError(.writeFailed, doing: "write it", file: url.displayPath)
    }
}

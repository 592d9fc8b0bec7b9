import FoundationEssentials
import Halation

/// A private folder for small files that last no longer than the server.
final class ScratchFolder: Sendable {
    let folder = FileManager.default.temporaryDirectory.appending(path: "halation-studio-\(UUID())")
    private let drafts = Guarded<[URL]>([])

    /// A tab goes on showing its last good shader while other tabs write theirs.
    private static let draftsKept = 256

    init() throws {
        try FileManager.default.createDirectory(
            at: folder, withIntermediateDirectories: false, attributes: [.posixPermissions: 0o700])
    }

    /// Writes a shader under a name of its own.
    func addDraft(_ text: String) throws -> URL {
        let url = folder.appending(path: "\(UUID()).glsl")
        try Data(text.utf8).write(to: url)
        let oldest = drafts.withLock { drafts in
            drafts.append(url)
            return drafts.count > Self.draftsKept ? drafts.removeFirst() : nil
        }
        if let oldest { try? FileManager.default.removeItem(at: oldest) }
        return url
    }

    func remove() {
        try? FileManager.default.removeItem(at: folder)
    }
}

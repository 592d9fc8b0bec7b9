import FoundationEssentials
import Glibc

/// Where things lie in a library. Records name them from here, so that the folder can be moved.
struct LibraryFolder: Sendable {
    let url: URL

    /// Makes what is missing, for the user's eyes only.
    init(_ url: URL) throws {
        try url.makeFolder()
        self.url = URL(filePath: url.resolvingSymlinksInPath().path, directoryHint: .notDirectory)
    }

    var database: URL { self["library.sqlite"] }
    /// Holds a folder for each copy, named by the digest of its content.
    var copies: URL { self["media"] }
    /// Holds a folder for each job.
    var jobs: URL { self["incoming"] }

    var isWritable: Bool { access(database.systemPath, W_OK) == 0 }

    subscript(path: String) -> URL { URL(path: path, in: url) }

    /// A file's path in the records: from the library's folder if it lies there, and else whole.
    func path(of file: URL) -> String {
        String(file.path.trimmingPrefix(url.path + "/"))
    }

    func timeline(from text: String) throws -> Timeline { try Timeline(json: text, folder: url) }
}

extension URL {
    /// Makes this folder, and those that lead to it.
    func makeFolder() throws {
        guard !exists else { return }
        let parent = deletingLastPathComponent()
        try parent.makeFolder()
        guard mkdir(systemPath, 0o700) == 0 || errno == EEXIST else {
            throw HalationError(.writeFailed, doing: "make the folder", file: displayPath)
        }
        try parent.syncFolder()
    }

    /// Makes the names in this folder outlast a power cut.
    func syncFolder() throws {
        let descriptor = open(systemPath, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
        defer { close(descriptor) }
        // Some network file systems cannot sync a folder, and do not need to.
        guard descriptor >= 0, fsync(descriptor) == 0 || errno == EINVAL else {
            throw HalationError(.writeFailed, doing: "write in it", file: displayPath)
        }
    }

    func move(to target: URL) throws {
        guard rename(systemPath, target.systemPath) == 0 else {
            throw HalationError(.writeFailed, doing: "move it", file: displayPath)
        }
    }
}

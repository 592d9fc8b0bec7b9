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

    /// A file's path in the records: from the library's folder if it lies there, and else absolute.
    func path(of file: URL) -> String {
        String(file.path.trimmingPrefix(url.path + "/"))
    }

    func timeline(from text: String) throws -> Timeline { try Timeline(json: text, folder: url) }
}
